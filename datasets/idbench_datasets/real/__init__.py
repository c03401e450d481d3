"""Measured data: the sets that come with idbench, and those that are downloaded on first use."""
