"""What `idbench run` prints when it is done."""

from dataclasses import replace

from idbench.record import Record
from idbench.report import findings
from idbench.report.formats.text import paragraph, text
from idbench.report.tables.by_dataset import quoted
from idbench.report.tables.catalog import build
from idbench.report.tables.model import Cell, Table, plain
from idbench.scoring.grid import Grid
from idbench.scoring.standings import leaderboard

MOST_REAL_ROWS = 12  # beside a ranking, more real sets than this are left to the report


def _section(table: Table) -> str:
    return f"{text(table)}\n\n{paragraph(table.caption)}"


def _notes(grid: Grid) -> str:
    """What the estimators said about the cells that a paper is compared with."""
    first = grid.frame.drop_duplicates(["estimator", "dataset", "n"]).set_index(["estimator", "dataset", "n"])
    said: dict[str, list[str]] = {}
    for row, case, *_ in quoted(grid):
        name, dataset, n = grid.estimators[row], grid.cases["dataset"][case], grid.cases["n"][case]
        if message := first["message"][name, dataset, n]:
            said.setdefault(message, []).append(f"{name} on {dataset}, N = {n:,}")
    return "\n".join(paragraph(plain(f"{'; '.join(cells)}: {message}"), "  ") for message, cells in said.items())


def _real(table: Table) -> Table:
    """With the estimators as rows, since there are usually more of them than of real sets."""
    turned = table.transposed()
    rows = [[Cell(), *(cell._replace(marks="") for cell in turned.rows[0][1:])], *turned.rows[1:]]
    about = "Mean estimates. d is the published dimension, and D the number of columns."
    return replace(turned, rows=rows, heads=1, feet=len(rows) - turned.heads, description=about)


def ranking(record: Record) -> str:
    """The leaderboard and the verdict, after any real data and published figures, as text for 80 columns."""
    grid = Grid(record)
    board, real, published = (build(grid, kind) for kind in ("leaderboard", "real", "published"))
    sections = []
    if real and not published and (not board or len(real.rows) <= MOST_REAL_ROWS + 1):
        sections.append(_section(_real(real)))
    if board and (not published or leaderboard(grid)["place"].count() > 1):
        sections.append(_section(board))
        sections.append(paragraph(plain(" ".join(findings.verdict(grid)))))
    if published:
        sections += [_section(published), _notes(grid)]
    sections += [paragraph(plain(sentence)) for sentence in findings.failures(grid)]
    return "\n\n".join(filter(None, sections))
