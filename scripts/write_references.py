"""Write the reference pages of the built-in estimators and data sets, into docs/ or a given folder."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from idbench.interface import specs
from idbench.interface.datasets import Dataset
from idbench.interface.estimators import FAMILIES, Estimator
from idbench.registry import installed

GENERATED = "`make docs` writes this page from the registry, and `idbench list {} NAME` prints one entry."


def prose(text: str) -> str:
    """A docstring as Markdown: outside code spans, the signs of formulas must not turn into emphasis or tags."""
    parts = re.split(r"(`[^`]*`|^ {4}.*$)", text, flags=re.MULTILINE)
    parts[::2] = [re.sub(r"([*<]|(?<!\w)_|_(?!\w))", r"\\\1", part) for part in parts[::2]]
    return "".join(parts)


def about_estimator(entry: Estimator) -> Iterator[str]:
    for check, reason in entry.exceptions.items():
        yield f"Excused from the check `{check}`: {prose(reason)}"


def about_dataset(entry: Dataset) -> Iterator[str]:
    if entry.truth.kind == "unknown":
        yield "Dimension: unknown."
    else:
        yield f"Dimension at the defaults: {entry.dimension} ({entry.truth.kind}; {prose(entry.truth.source)})."


def section(entry: Estimator | Dataset, about: Callable[[Any], Iterable[str]]) -> Iterator[str]:
    yield f"### {entry.name}"
    yield prose(entry.help)
    rows = [
        f"| `{name}` | {item.expects} | {'required' if item.default is specs.REQUIRED else specs.spell(item.default)} |"
        for name, item in entry.parameters.items()
    ]
    if rows:
        yield "\n".join(["| Parameter | Takes | Default |", "|---|---|---|", *rows])
    yield from about(entry)
    if entry.citations:
        yield "\n".join(f"- {prose(str(citation))}" for citation in entry.citations)


def page(title: str, kind: str, package: str, order: Iterable[str], about: Callable[[Any], Iterable[str]]) -> str:
    entries = [entry for entry in getattr(installed(), kind).values() if entry.function.__module__.startswith(package)]
    names = dict.fromkeys([*order, *sorted(entry.family for entry in entries)])
    families = {family: [entry for entry in entries if entry.family == family] for family in names}
    index = [
        f"| {family} | {', '.join(f'[{entry.name}](#{entry.name})' for entry in members)} |"
        for family, members in families.items()
    ]
    parts = [f"# {title}", GENERATED.format(kind), "\n".join(["| Family | Members |", "|---|---|", *index])]
    for family, members in families.items():
        parts += [f"## The family `{family}`", *(part for entry in members for part in section(entry, about))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "docs"
    estimators = page("Estimators", "estimators", "idbench_plugins", FAMILIES, about_estimator)
    (folder / "estimator-reference.md").write_text(estimators, "utf-8")
    datasets = page("Data sets", "datasets", "idbench_datasets", [], about_dataset)
    (folder / "dataset-reference.md").write_text(datasets, "utf-8")
