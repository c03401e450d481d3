"""Projection methods: the smallest space that the data can be projected into."""
