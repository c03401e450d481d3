"""The point cloud, and the geometry that estimators share. Public, for plugins."""
