"""Finding plugins, and turning specs into the estimators and data sets that they name."""

from idbench.registry.lookup import PluginWarning, Registry, installed

__all__ = ["PluginWarning", "Registry", "installed"]
