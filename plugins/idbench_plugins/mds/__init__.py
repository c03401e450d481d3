"""Multidimensional scaling: the smallest space that keeps the distances."""
