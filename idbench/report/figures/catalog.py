"""The figures that a run supports."""


def all_figures(grid):
    return []
