"""Methods for data on a lattice, such as counts, spins and sequences, where most distances are tied."""
