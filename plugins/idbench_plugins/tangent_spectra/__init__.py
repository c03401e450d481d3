"""What `kernel-tangent` and `auto` share: the spectra of a Gaussian process's gradient on the data."""
