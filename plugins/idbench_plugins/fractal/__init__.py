"""Fractal methods: how counts of boxes, balls or pairs scale with their size."""
