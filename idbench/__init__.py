"""Benchmark estimators of intrinsic dimension, and find the dimension of your data."""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, so `idbench --help` imports no numerics.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
