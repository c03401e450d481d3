"""Manifolds of other families than the 24 standard ones, on which the estimators in use were not tuned."""
