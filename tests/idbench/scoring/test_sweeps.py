from idbench.scoring import Grid
from idbench.scoring.sweeps import over_noise, over_size


def test_every_level_of_noise_holds_the_same_sets(record_of):
    names = ["x", "x:noise=0.1", "y:d=2", "y:noise=0.1:d=2", "clean-only"]
    grid = Grid(record_of({"a": {name: [2] for name in names}}, dict.fromkeys(names, 2)))
    held = {level: list(grid.cases["dataset"][cases]) for level, cases in over_noise(grid).items()}
    assert held == {0: ["x", "y:d=2"], 0.1: ["x:noise=0.1", "y:noise=0.1:d=2"]}
    assert over_size(grid) == {}
