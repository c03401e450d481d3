"""From the stored cells to scores: errors, the leaderboard, rank tests, reach and tuning."""

from idbench.scoring.grid import Grid
from idbench.scoring.metrics import METRICS
from idbench.scoring.ranks import compare
from idbench.scoring.standings import leaderboard, scores

__all__ = ["METRICS", "Grid", "compare", "leaderboard", "scores"]
