"""What a notebook shows of a run."""

from idbench.report import findings
from idbench.report.formats.html import html
from idbench.report.names import display_names
from idbench.report.page.rendering import TEMPLATES
from idbench.report.tables.catalog import TableOptions, build
from idbench.scoring.grid import Grid
from idbench.scoring.record import Record


def html_table(record: Record) -> str:
    """The findings and the leaderboard, as HTML without scripts."""
    grid, names = Grid(record), display_names(record)
    table = build(grid, TableOptions("leaderboard"), names) or build(grid, TableOptions("datasets", "estimate"), names)
    assert table is not None
    return TEMPLATES.get_template("notebook.html").render(
        findings=findings.findings(grid), caption=table.caption("underlined"), body=html(table)
    )
