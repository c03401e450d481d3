"""report.html, one file that works offline, and the shorter view that a notebook shows."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2

from idbench.report import findings
from idbench.report.bibliography import cited
from idbench.report.formats.html import html
from idbench.report.page_data import seed_data
from idbench.report.table_model import ReportTable
from idbench.report.tables.catalog import build
from idbench.report.wording import what_ran
from idbench.scoring.grid import Grid
from idbench.scoring.record import Record

PAGE_BYTES = 9_000_000  # figures that would take the page past this are linked, not embedded
MOST_DESCRIBED = 200  # estimators, and data sets, that get a line of their own
LONGEST_PROVENANCE = 20_000
PIXELS_PER_INCH = 150  # on screen, 7-point labels want more than their printed size

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("idbench.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: bytes
    inches: float


def _pictures(pictures: Sequence[Picture], room: int) -> list[dict[str, Any]]:
    found = []
    for picture in pictures:
        data = base64.b64encode(picture.png).decode()
        data = data if len(data) <= room else ""
        room -= len(data)
        found.append({**vars(picture), "data": data, "width": round(picture.inches * PIXELS_PER_INCH)})
    return found


def _provenance(record: Record) -> dict[str, str]:
    def shown(value: object) -> str:
        if isinstance(value, Mapping):
            return "\n".join(f"{key}: {entry}" for key, entry in value.items())
        return str(value)

    texts = {key: shown(value) for key, value in record.provenance.items() if key != "command" and value is not None}
    cut = " ... (runs.sqlite has the rest)"
    return {key: text[:LONGEST_PROVENANCE] + cut * (len(text) > LONGEST_PROVENANCE) for key, text in texts.items()}


def page(grid: Grid, tables: Mapping[str, ReportTable], sources: Mapping[str, str], pictures: Sequence[Picture]) -> str:
    """The page. The tables' LaTeX `sources` and the cells' seeds travel in it compressed, for its script."""
    record = grid.record
    payload = json.dumps({"latex": sources, **seed_data(grid)}, separators=(",", ":"), allow_nan=False)
    packed = base64.b64encode(gzip.compress(payload.encode(), compresslevel=6, mtime=0)).decode()
    bodies = {name: html(table) for name, table in tables.items()}
    described = {
        "Estimators": [(name, record.estimators.get(name)) for name in grid.estimators],
        "Data sets": [(name, record.datasets.get(name)) for name in grid.cases["dataset"].unique()],
    }
    return TEMPLATES.get_template("report.html").render(
        suite=record.provenance.get("suite", ""),
        ran=what_ran(grid),
        findings=findings.findings(grid),
        breakdowns=findings.breakdowns(grid)[:MOST_DESCRIBED],
        tables=[(name, table, bodies[name]) for name, table in tables.items()],
        pictures=_pictures(pictures, PAGE_BYTES - len(packed) - sum(len(body.encode()) for body in bodies.values())),
        failures=list(findings.failure_counts(grid)[:MOST_DESCRIBED].items()),
        described={title: [one for one in all_ if one[1]][:MOST_DESCRIBED] for title, all_ in described.items()},
        citations=cited(record),
        command=record.provenance.get("command", ""),
        provenance=_provenance(record),
        payload=packed,
    )


def html_table(record: Record) -> str:
    """The findings and the leaderboard, as HTML without scripts for a notebook."""
    grid = Grid(record)
    table = build(grid, "leaderboard") or build(grid, "datasets", "estimate")
    assert table is not None
    return TEMPLATES.get_template("notebook.html").render(
        findings=findings.findings(grid), table=table, body=html(table)
    )
