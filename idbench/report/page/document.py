"""report.html: the data, the scripts that select and average it, and what is said of the whole run."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import resources
from typing import Any

from idbench.report import findings
from idbench.report.bibliography import bibliography, cited
from idbench.report.formats.html import html
from idbench.report.page.data import page_data
from idbench.report.page.rendering import TEMPLATES
from idbench.report.table_model import ReportTable
from idbench.report.tables.catalog import FORMATS
from idbench.report.wording import suite_name, what_ran
from idbench.scoring.grid import Grid
from idbench.scoring.record import Record

PAGE_BYTES = 8_000_000  # figures that would take the page past this are left to the folder
LONGEST_PROVENANCE = 20_000
PIXELS_PER_INCH = 150  # on screen, 7-point labels want more than their printed size
WHOLE_RUN = ("versus", "properties", "ablation", "tuning", "reach", "published", "real")  # these need tests or fits
LIBRARIES = {"d3": "d3.min.js", "plot": "plot.umd.min.js"}
SCRIPTS = ("choice", "scoring", "tables", "formats", "widgets", "charts", "views", "main")


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    inches: float
    files: Mapping[str, bytes]  # by suffix


def _pictures(pictures: Sequence[Picture], room: int) -> list[dict[str, Any]]:
    found = []
    for picture in pictures:
        files = {suffix: base64.b64encode(content).decode() for suffix, content in picture.files.items()}
        size = sum(map(len, files.values()))
        files, room = (files, room - size) if size <= room else ({}, room)
        found.append({**vars(picture), "files": files, "width": round(picture.inches * PIXELS_PER_INCH)})
    return found


def _provenance(record: Record) -> dict[str, str]:
    def shown(value: object) -> str:
        if isinstance(value, Mapping):
            return "\n".join(f"{key}: {entry}" for key, entry in value.items())
        return str(value)

    texts = {key: shown(value) for key, value in record.provenance.items() if key != "command" and value is not None}
    cut = " ... (runs.sqlite has the rest)"
    return {key: text[:LONGEST_PROVENANCE] + cut * (len(text) > LONGEST_PROVENANCE) for key, text in texts.items()}


def _source(name: str) -> str:
    return resources.files(__package__).joinpath("templates", name).read_text("utf-8")


def _script() -> str:
    libraries = [
        f"/*\n{_source(f'vendor/{name}.LICENSE')}*/\n{_source(f'vendor/{file}')}" for name, file in LIBRARIES.items()
    ]
    own = "\n".join(_source(f"{name}.js") for name in SCRIPTS)
    return ";\n".join([*libraries, f'(() => {{\n"use strict";\n{own}}})();'])


def page(grid: Grid, tables: Mapping[str, ReportTable], pictures: Sequence[Picture]) -> str:
    record, script = grid.record, _script()
    whole_run = {kind: tables[kind] for kind in WHOLE_RUN if kind in tables}
    copies = {
        kind: {format: write(replace(table, bare=True)) for format, write in FORMATS.items()}
        for kind, table in whole_run.items()
    }
    data = page_data(grid) | {"copies": copies, "bibtex": bibliography(record)}
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    packed = base64.b64encode(gzip.compress(text.encode(), compresslevel=4, mtime=0)).decode()
    return TEMPLATES.get_template("report.html").render(
        suite=suite_name(record),
        ran=what_ran(grid),
        findings=findings.findings(grid),
        tables=[(kind, table, html(table)) for kind, table in whole_run.items()],
        pictures=_pictures(pictures, PAGE_BYTES - len(packed) - len(script)),
        citations=cited(record),
        command=record.provenance.get("command", ""),
        provenance=_provenance(record),
        payload=packed,
        script=script,
    )
