"""Likelihoods and moments of the distances to the nearest neighbors."""
