"""From the database to the Record that scores and reports are made from."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from idbench.geometry.limits import dimension_limit
from idbench.interface.citations import Citation
from idbench.interface.estimators import Curve
from idbench.scoring.record import Description, Record, as_frame

CELL = "estimator, dataset, n, seed"


def read_record(connection: sqlite3.Connection) -> Record:
    """The finished cells of the grid that was last asked for."""
    frame = pd.read_sql_query("SELECT * FROM results ORDER BY position", connection)
    frame["limit"] = frame["n"].map({n: dimension_limit(n) for n in frame["n"].unique()})
    run, *texts = connection.execute("SELECT id, provenance, descriptions FROM runs ORDER BY id DESC").fetchone()
    provenance, descriptions = map(json.loads, texts)
    asked = connection.execute("SELECT count(*) FROM grid").fetchone()[0]
    computed = connection.execute("SELECT count(*) FROM results WHERE run = ? AND NOT imported", [run]).fetchone()[0]
    imported = int(frame["imported"].sum())
    counts = {"computed": computed, "reused": len(frame) - computed - imported, "imported": imported}
    tracebacks = connection.execute(f"SELECT {CELL}, traceback FROM results WHERE traceback != ''")
    curves = connection.execute(f"SELECT {CELL}, curve FROM results WHERE curve != 'null'")
    return Record(
        as_frame(frame),
        estimators=_described(descriptions["estimators"]),
        datasets=_described(descriptions["datasets"]),
        provenance=provenance | {"cells": counts | {"missing": asked - len(frame)}},
        published=descriptions["published"],
        curves={row[:4]: _curve(json.loads(row[4])) for row in curves},
        tracebacks={row[:4]: row[4] for row in tracebacks},
    )


def _described(entries: Mapping[str, Any]) -> dict[str, Description]:
    return {
        label: Description(**fields | {"citations": tuple(Citation(**citation) for citation in fields["citations"])})
        for label, fields in entries.items()
    }


def _curve(fields: dict[str, Any]) -> Curve:
    fields |= {axis: np.array(fields[axis], float) for axis in "xy"}
    fields["fitted"] = fields["fitted"] and tuple(fields["fitted"])
    return Curve(**fields)
