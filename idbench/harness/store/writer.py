"""Writing to a record: the grid that was asked for, and each cell as it finishes."""

import itertools
import json
import math
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from idbench.harness.cache.dependencies import have_changed
from idbench.harness.messages import Batch, Cell
from idbench.harness.plan import GridRow, Plan

# A cell that met a limit is stale under a higher one. So is one without the curve that is now wanted.
FORGET_STALE = """
DELETE FROM cells WHERE (
    NOT reusable
    OR reads != '' AND have_changed(reads)
    OR status != 'ok' AND :retry
    OR status = 'timeout' AND exceeded < :seconds
    OR status = 'crashed' AND exceeded < :memory
    OR status = 'ok' AND curve IS NULL AND :curves
) AND (dataset_key, n, seed, estimator_key) IN (SELECT dataset_key, n, seed, estimator_key FROM grid)
"""
# The largest samples come first, so that no core waits long for the last one.
MISSING = """
SELECT dataset_key, n, seed, estimator_key FROM grid LEFT JOIN cells USING (dataset_key, n, seed, estimator_key)
WHERE status IS NULL ORDER BY n DESC, seed, dataset_key, position
"""
ADD_TO_GRID = f"INSERT OR IGNORE INTO grid ({', '.join(GridRow._fields)}) VALUES (?, ?, ?, ?, ?, ?)"


class Store:
    """One run's writes to a record. It begins by making the plan's grid the one that reports show."""

    def __init__(
        self, connection: sqlite3.Connection, plan: Plan, provenance: Mapping[str, Any], retry: bool = False
    ) -> None:
        self.connection, self._run_spec = connection, plan.run_spec
        self._curves = plan.run_spec.keep == "curve"
        limits = {"seconds": provenance["timeout"], "memory": provenance["memory"]}
        connection.create_function("have_changed", 1, cache(have_changed))
        with self._transaction():
            self.run = connection.execute(
                "INSERT INTO runs (provenance, descriptions) VALUES (?, ?)",
                (json.dumps(provenance), json.dumps(plan.descriptions(), default=str)),
            ).lastrowid
            connection.execute("DELETE FROM grid")
            connection.executemany(ADD_TO_GRID, plan.grid())
            connection.execute(FORGET_STALE, {"retry": retry, "curves": self._curves, **limits})
        self.size: int = connection.execute("SELECT count(*) FROM grid").fetchone()[0]

    def pending(self) -> list[Batch]:
        """The cells of the grid that the record lacks."""
        methods = {payload.key: place for place, payload in enumerate(self._run_spec.methods)}
        sources = {payload.key: place for place, payload in enumerate(self._run_spec.sources)}
        return [
            Batch(sources[key], n, seed, list(dict.fromkeys(methods[row[3]] for row in rows)))
            for (key, n, seed), rows in itertools.groupby(self.connection.execute(MISSING), lambda row: row[:3])
        ]

    def add(self, cell: Cell) -> None:
        """Commit one cell."""
        source, method = self._run_spec.sources[cell.source], self._run_spec.methods[cell.method]
        outcome, result, truth = cell.outcome, cell.outcome.result, cell.sample_info.truth
        low, high = (result and result.interval) or (math.nan, math.nan)
        curve = result and result.curve and vars(result.curve)
        self._insert(
            {
                "dataset_key": source.key,
                "n": cell.n,
                "seed": cell.seed,
                "estimator_key": method.key,
                "status": outcome.status,
                "message": outcome.message,
                "estimate": result and result.dimension,
                "low": low,
                "high": high,
                "seconds": outcome.seconds,
                "geometry_seconds": outcome.geometry_seconds,
                "pointwise_error": outcome.pointwise_error,
                "truth": truth.value,
                "truth_low": truth.low,
                "truth_high": truth.high,
                "truth_kind": truth.kind,
                "ambient": cell.sample_info.ambient,
                "sample": cell.sample_info.fingerprint,
                "traceback": outcome.traceback,
                "curve": json.dumps(curve, default=np.ndarray.tolist) if self._curves else None,
                "exceeded": outcome.exceeded,
                "reads": outcome.reads,
                "refused": outcome.refused,
                "reusable": source.reusable and method.reusable and outcome.reusable and not outcome.drifted,
            }
        )

    def refusal(self) -> str | None:
        """The first cell's message, if every cell of the grid raised InputError."""
        first = self.connection.execute("SELECT refused, message FROM results ORDER BY refused, position LIMIT 1")
        return next((message for refused, message in first if refused), None)

    def include(self, rows: Iterable[tuple[GridRow, Mapping[str, Any]]], descriptions: Mapping[str, Any]) -> None:
        """Add cells that were computed elsewhere to the grid, with what is known about their estimators."""
        with self._transaction():
            for place, values in rows:
                if self.connection.execute(ADD_TO_GRID, place).rowcount:
                    keys = {name: getattr(place, name) for name in ("dataset_key", "n", "seed", "estimator_key")}
                    self._insert({**keys, **values, "reusable": False, "imported": True})
            self.connection.execute(
                "UPDATE runs SET descriptions = json_patch(?, descriptions) WHERE id = ?",
                (json.dumps({"estimators": descriptions}), self.run),
            )

    def _insert(self, values: Mapping[str, Any]) -> None:
        statement = f"INSERT OR REPLACE INTO cells (run, {', '.join(values)}) VALUES (?{', ?' * len(values)})"
        self.connection.execute(statement, (self.run, *values.values()))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self.connection:  # commits, or rolls back
            self.connection.execute("BEGIN")
            yield
