"""Methods that compare the data with simulated sets of known dimension."""
