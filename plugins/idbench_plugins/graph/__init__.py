"""Methods that read how a graph on the points grows with their number."""
