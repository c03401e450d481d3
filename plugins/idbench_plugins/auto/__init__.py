"""The default estimator, `auto`: cleaning, evidence, and the model that weighs it."""
