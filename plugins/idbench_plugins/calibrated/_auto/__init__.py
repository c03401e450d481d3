"""The parts of `auto`: cleaning, evidence, and the model that weighs it."""
