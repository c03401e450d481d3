"""What a plugin is, is given and returns: estimators, data sets, samples, truths, specs, citations and hooks."""
