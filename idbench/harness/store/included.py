"""Adding published rows to a run, where they were computed on the very same samples."""

import csv
import math
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from idbench.errors import InputError
from idbench.harness.fingerprints import same_sample
from idbench.harness.plan import GridRow, describe
from idbench.harness.store.writer import Store
from idbench.registry import Registry

NEEDED = ("estimator", "dataset", "n", "seed", "status", "estimate", "sample")
TEXTS = ("estimator", "dataset", "status", "message", "sample")
FIGURES = ("estimate", "low", "high", "seconds", "geometry_seconds", "pointwise_error")
# These belong to the sample, so an included row takes them from the run's own.
OF_THE_SAMPLE = ("truth", "truth_low", "truth_high", "truth_kind", "ambient", "sample")


def read_rows(file: Path) -> list[dict[str, Any]]:
    """The rows of a results.csv, checked."""
    if not file.is_file():
        raise InputError(f"There is no file {file} to include. Give the results.csv of a run.")
    with file.open(newline="", encoding="utf-8-sig") as text:
        reader = csv.DictReader(text, restval="")
        try:
            if missing := [name for name in NEEDED if name not in (reader.fieldnames or ())]:
                raise ValueError(f"it has no column {missing[0]!r}")
            return [_checked(row) for row in reader]
        except (ValueError, csv.Error) as error:
            raise InputError(f"{file} is not the results.csv of a run: at line {reader.line_num}, {error}.") from error


def _checked(row: dict[str, str]) -> dict[str, Any]:
    from idbench.scoring.record import STATUSES  # with pandas, which a run loads only once its workers are busy

    figures = {name: float(row.get(name) or "nan") for name in FIGURES}
    if row["status"] not in STATUSES:
        raise ValueError(f"the status is {row['status']!r}")
    if row["status"] == "ok" and not 0 <= figures["estimate"] < math.inf:
        raise ValueError(f"the estimate is {row['estimate']!r}")
    # A report puts an apostrophe before text that a spreadsheet would take for a formula.
    texts = {name: re.sub(r"^'(?=[=+\-@\t\r])", "", row.get(name, "")) for name in TEXTS}
    return {**texts, **figures, "n": int(row["n"]), "seed": int(row["seed"])}


def include_rows(store: Store, rows: Sequence[dict[str, Any]], registry: Registry) -> None:
    """Add the rows whose sample the run has drawn too. An estimator that the run has itself keeps only its own."""
    own = {label for (label,) in store.connection.execute("SELECT DISTINCT estimator FROM grid")}
    samples = {
        row[:3]: (row[3], dict(zip(OF_THE_SAMPLE, row[4:], strict=True)))
        for row in store.connection.execute(
            f"SELECT dataset, n, seed, dataset_key, {', '.join(OF_THE_SAMPLE)} FROM results WHERE sample != ''"
        )
    }
    accepted, shared, different = [], 0, []
    for row in rows:
        place = row["dataset"], row["n"], row["seed"]
        if place not in samples:
            continue
        shared += 1
        key, sample_info = samples[place]
        if not same_sample(row["sample"], sample_info["sample"]):
            different.append(row["dataset"])
        elif row["estimator"] not in own:
            values = {name: row[name] for name in ("status", "message", *FIGURES)}
            accepted.append(
                (GridRow(row["estimator"], *place, f"imported {row['estimator']}", key), values | sample_info)
            )
    if len(different) == shared:
        reason = "its samples have other points" if shared else "it has no data set, n and seed in common with the run"
        raise InputError(f"No row of the included file can be used: {reason}. The run's own cells are stored.")
    if different:
        warnings.warn(
            f"{len(different):,} included rows are left out, because they were computed on other points of"
            f" {', '.join(dict.fromkeys(different))}.",
            stacklevel=2,
        )
    store.include(accepted, _descriptions({place.estimator: None for place, _ in accepted}, registry))


def _descriptions(labels: Iterable[str], registry: Registry) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for label in labels:
        found[label] = {"family": "custom", "citations": []}
        with suppress(InputError):  # it need not be installed
            found[label] = describe(registry.method(label))
    return found
