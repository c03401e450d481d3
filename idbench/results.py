"""Running a benchmark, and the results that it gives."""

import os
import sys
import warnings
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idbench import report as reports
from idbench.errors import InputError
from idbench.harness.executors.local import Machine
from idbench.harness.messages import DEFAULT_SECONDS, Limits, size_in_bytes
from idbench.harness.plan import Plan
from idbench.harness.provenance import provenance_of
from idbench.harness.running import Executor, complete
from idbench.harness.store import database
from idbench.harness.store.included import include_rows, read_rows
from idbench.harness.store.writer import Store
from idbench.harness.suites import Suite, load_suite
from idbench.registry import Registry, installed

if TYPE_CHECKING:
    import sqlite3

    import pandas as pd

    from idbench.scoring.record import Record

Place = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Results:
    """The cells of a run, and the tables and figures that are made from them. `folder` is where they are stored."""

    record: "Record"
    folder: Path | None = None

    @property
    def frame(self) -> "pd.DataFrame":
        """One row for each cell."""
        return self.record.frame

    @property
    def provenance(self) -> Mapping[str, Any]:
        """The versions, platform, limits, code hashes and resolved suite, and how many cells were computed."""
        return self.record.provenance

    @property
    def tracebacks(self) -> Mapping[tuple[str, str, int, int], str]:
        """Where each failed cell failed, by estimator, data set, n and seed."""
        return self.record.tracebacks

    def ranking(self) -> str:
        """The ranking, as `idbench run` prints it."""
        return reports.ranking(self.record)

    def table(self, metric: str | None = None, format: str = "markdown", **options: Any) -> str:
        """One table, as `idbench table` prints it."""
        return reports.table(self.record, metric=metric, format=format, **options)

    def figure(self, name: str, **options: Any) -> Any:
        """One of the report's figures, as a matplotlib Figure."""
        return reports.figure(self.record, name, **options)

    def report(self, folder: Place | None = None) -> Path:
        """Write results.csv, the tables, the figures and report.html, by default beside the record. Gives the page."""
        target = self.folder if folder is None else Path(folder)
        if target is None:
            raise InputError("These results are only in memory. Say which folder the report goes to.")
        return reports.write(self.record, target)

    def __repr__(self) -> str:
        estimators, datasets = (self.frame[column].nunique() for column in ("estimator", "dataset"))
        return f"<Results: {len(self.frame):,} cells of {estimators:,} estimators on {datasets:,} data sets>"

    def _repr_html_(self) -> str:
        return reports.html_table(self.record)


def run(
    suite: Place | Suite = "quick",
    *,
    estimators: Any = None,
    datasets: Any = None,
    n: int | Iterable[int] | None = None,
    seeds: int | None = None,
    plugins: Place | Iterable[Place] = (),
    jobs: int | None = None,
    timeout: float | None = None,
    memory: str | float | None = None,
    retry: bool = False,
    client: Any = None,
    include: Place | Iterable[Place] = (),
    out: Place | None = None,
    report: bool = True,
    progress: bool = True,
) -> Results:
    """Run each estimator of a suite on each of its samples.

    `suite` is a name, a TOML file or a Suite. `estimators`, `datasets`, `n` and `seeds` (a count) each replace that
    part of it; the first two take specs and functions. What the files in `plugins` define joins the suite's entries.
    `timeout` (seconds) and `memory` (such as "4GB") limit each cell. `jobs` cells run at once on this machine, unless
    `client` is a Dask client or a scheduler's address. `include` names the results.csv of other runs, whose rows are
    added where the samples are the same.

    With `out`, each cell is stored in that folder at once, stored cells are reused (failed ones too, unless `retry`),
    and the report is written there if `report`. Without it nothing is written, and the results are only in memory.
    """
    files, published = _paths(plugins), [row for file in _paths(include) for row in read_rows(file)]
    registry = Registry(files) if files else installed()
    if published and estimators is None:
        estimators = registry.in_files("estimator") or None  # the included rows stand in for the suite's own
    chosen = load_suite(suite, registry, estimators=estimators, datasets=datasets, n=n, seeds=seeds, timeout=timeout)
    limits = Limits(chosen.timeout or DEFAULT_SECONDS, None if memory is None else size_in_bytes(memory))
    plan = Plan.of(_with_plugins(chosen, registry, estimators is None, datasets is None))
    folder = None if out is None else Path(out)

    def waiting() -> None:
        print(f"Another run is using {folder}. Waiting for it to end.", file=sys.stderr, flush=True)

    with _executor(jobs, client, limits) as executor, database.for_writing(folder, waiting) as connection:
        store = Store(connection, plan, provenance_of(plan, executor.describe()), retry)
        complete(plan, store, executor, progress, lambda: _import_ahead(report and folder is not None))
        if _paths(include):
            include_rows(store, published, registry)
        results = _read(connection, folder)
        if report and folder is not None:
            results.report()  # while the folder is still this run's alone
    return results


def load(folder: Place) -> Results:
    """The results that a run stored in a folder, as they are. No plugin is needed, and nothing is computed."""
    place = Path(folder)
    with database.for_reading(place) as connection:
        results = _read(connection, place.parent if place.is_file() else place)
    if missing := results.provenance["cells"]["missing"]:
        warnings.warn(
            f"The run in {place} is unfinished: {missing:,} of its {missing + len(results.frame):,} cells are missing.",
            stacklevel=2,
        )
    return results


def _read(connection: "sqlite3.Connection", folder: Path | None) -> Results:
    from idbench.harness.store.load import read_record

    return Results(read_record(connection), folder)


def _import_ahead(for_report: bool) -> None:
    """While the workers compute, load what is needed after them."""
    import idbench.harness.store.load  # noqa: F401

    if for_report:
        reports.warm_up()


def _paths(given: Place | Iterable[Place]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [Path(entry) for entry in given]


def _with_plugins(suite: Suite, registry: Registry, add_estimators: bool, add_datasets: bool) -> Suite:
    """The suite with what it lacks of the plugin files: estimators in every block, and data sets in the first."""
    named = {method.plugin.name for method in suite.estimators}
    methods = [registry.method(name) for name in registry.in_files("estimator") if add_estimators and name not in named]
    named = {source.plugin.name for source in suite.datasets}
    names = [name for name in registry.in_files("dataset") if add_datasets and name not in named]
    sources = [source for name in names for source in registry.sources(name)]
    first, *rest = (replace(block, estimators=(*block.estimators, *methods)) for block in suite.blocks)
    return replace(suite, blocks=(replace(first, datasets=(*first.datasets, *sources)), *rest))


def _executor(jobs: int | None, client: Any, limits: Limits) -> AbstractContextManager[Executor]:
    if client is None:
        return nullcontext(Machine.shared(jobs, limits))
    if jobs is not None:
        raise InputError("On a Dask cluster, the workers' threads set the number of jobs. Leave out `jobs`.")
    from idbench.harness.executors.cluster import connected

    return connected(client, limits)
