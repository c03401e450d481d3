"""Data that looks like a field's own, with that field's noise, and whose dimension is known.

The truth of each set is the number of free parameters of its clean signal.
"""
