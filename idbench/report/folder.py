"""Writing a report's files into a folder that may also hold the user's own."""

import hashlib
import itertools
import json
import os
import warnings
from collections.abc import Mapping
from pathlib import Path

from idbench.report.bibliography import bibliography
from idbench.report.figures.catalog import all_figures
from idbench.report.figures.style import figure_bytes
from idbench.report.formats.latex import latex
from idbench.report.formats.markdown import markdown
from idbench.report.formats.spreadsheet import cells_csv
from idbench.report.page import Picture, page
from idbench.report.tables.catalog import all_tables
from idbench.scoring.grid import Grid
from idbench.scoring.record import Record

MANIFEST = ".report-files"  # a line with the hash and name of each file written, by which ours are told from others


def write(record: Record, folder: str | os.PathLike[str]) -> Path:
    """Write the whole report into a folder, and return the path of its page."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    grid = Grid(record)
    tables = all_tables(grid)
    sources = {name: latex(table) for name, table in tables.items()}
    texts = {"results.csv": cells_csv(record.frame), "references.bib": bibliography(record)}
    texts |= {f"tables/{name}.tex": source for name, source in sources.items()}
    texts |= {f"tables/{name}.md": markdown(table) for name, table in tables.items()}
    files: dict[str, bytes] = {}
    pictures = []
    for name, caption, drawn in all_figures(grid):
        files |= {f"figures/{name}.{suffix}": figure_bytes(drawn, suffix) for suffix in ("png", "pdf")}
        pictures.append(Picture(name, caption, files[f"figures/{name}.png"], drawn.get_figwidth()))
    texts["report.html"] = page(grid, tables, sources, pictures)
    _publish(folder, files | {name: text.encode(errors="replace") for name, text in texts.items()})
    return folder / "report.html"


def _line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {json.dumps(name)}"


def _replace(path: Path, content: bytes) -> None:
    """No reader, and no interruption, ever leaves half a file."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Only a file that is byte for byte what a report wrote is ever replaced or removed."""
    manifest = folder / MANIFEST
    new = {_line(name, content) for name, content in files.items()}
    with manifest.open("a", encoding="utf-8") as journal:  # first, so that an interrupted report still knows its files
        journal.write("\n" + "\n".join(new) + "\n")

    def is_ours(path: Path) -> bool:
        line = _line(path.relative_to(folder).as_posix(), path.read_bytes())
        return line in manifest.read_text("utf-8").splitlines()

    for name, content in files.items():
        path = folder / name
        if path.is_file() and not is_ours(path):
            names = (path.with_stem(f"{path.stem}.kept-{count}") for count in itertools.count(1))
            kept = path.rename(next(free for free in names if not free.exists()))
            warnings.warn(f"{path} was edited or is not from a report. It is kept as {kept.name}.", stacklevel=3)
        _replace(path, content)
    written = manifest.read_text("utf-8")
    for path in [*folder.glob("tables/*"), *folder.glob("figures/*")]:
        name = path.relative_to(folder).as_posix()
        if name not in files and json.dumps(name) in written and path.is_file() and is_ours(path):
            path.unlink(missing_ok=True)
    _replace(manifest, "".join(f"{line}\n" for line in sorted(new)).encode())
