"""Trivial answers, which show the data sets that prove nothing."""
