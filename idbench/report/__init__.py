"""Tables, figures and the page, all made from a stored record."""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, so printing a table imports no matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def warm_up() -> None:
    """Load what `write` needs, so that a run can do it while it waits for its workers."""
    import matplotlib.backends.backend_pdf  # noqa: F401

    import idbench.report.folder  # noqa: F401
