"""The two searches behind a PointCloud: the plain one, and the compiled one with its tree, tiles and kernels."""
