"""Methods that read the angles between points."""
