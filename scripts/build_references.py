"""Rebuild the simulated reference tables that ship with the calibrated estimators."""

import argparse
import importlib
import pkgutil
import time

import numpy as np

from idbench_plugins import calibrated
from idbench_plugins.calibrated.references import Reference


def references() -> dict[str, Reference]:
    """Every reference that a module of the calibrated family defines, by name."""
    names = (f"{calibrated.__name__}.{module.name}" for module in pkgutil.iter_modules(calibrated.__path__))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return {value.name: value for value in values if isinstance(value, Reference)}


if __name__ == "__main__":
    known = references()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}; by default all")
    chosen = parser.parse_args().names or list(known)
    if unknown := set(chosen) - set(known):
        parser.error(f"no table is called {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    for name in chosen:
        began = time.process_time()
        table = known[name].build()
        known[name].path.parent.mkdir(exist_ok=True)
        np.save(known[name].path, table.astype(np.float32))
        print(f"{name}: {' x '.join(map(str, table.shape))} values in {time.process_time() - began:.0f} CPU-seconds")
