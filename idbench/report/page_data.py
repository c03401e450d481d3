"""The single cells, in the compact form in which the page's script looks them up."""

import math
from typing import Any

import numpy as np
import pandas as pd

from idbench.scoring.grid import Grid

TEXT_CHARACTERS = 1_500_000  # of distinct messages and tracebacks in one page, those of failures first
LONGEST_TEXT = 4000
LEFT_OUT = "(left out to keep this page small: see results.csv and runs.sqlite)"
DIGITS = {"estimate": 5, "low": 4, "high": 4, "seconds": 3}  # significant


def _shortened(text: str) -> str:
    """A traceback's cause is at its end."""
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]}\n...\n{text[-half:]}"


def seed_data(grid: Grid) -> dict[str, Any]:
    """A list for each column of the record. Texts are indices into `texts`, since most of them repeat."""
    frame = grid.frame.assign(seconds=grid.frame["seconds"] + grid.frame["geometry_seconds"].fillna(0))
    texts, room = {"": 0, LEFT_OUT: 1}, TEXT_CHARACTERS

    def index(text: str) -> int:
        nonlocal room
        text = _shortened(text)
        if text not in texts and len(text) <= room:
            texts[text], room = len(texts), room - len(text)
        return texts.get(text, 1)

    ok, messages = (frame["status"] == "ok").to_numpy(), frame["message"].to_numpy(object)
    found = pd.DataFrame(0, index=range(len(frame)), columns=["message", "traceback"])
    keys = frame.loc[~ok, ["estimator", "dataset", "n", "seed"]].itertuples(index=False, name=None)
    found["status"] = [index(status) for status in frame["status"].tolist()]
    found.loc[~ok, "message"] = np.array([index(text) for text in messages[~ok]], int)
    found.loc[~ok, "traceback"] = np.array([index(grid.record.tracebacks.get(key, "")) for key in keys], int)
    found.loc[ok, "message"] = np.array([index(text) for text in messages[ok]], int)
    numbers = {
        name: [f"{value:.{digits}g}" if math.isfinite(value) else "" for value in frame[name].tolist()]
        for name, digits in DIGITS.items()
    }
    cells: dict[Any, Any] = {
        "row": grid.rows,
        "case": grid.case_of[grid.columns],
        "seed": frame["seed"],
        **dict(found.items()),
    }
    return {
        "estimators": grid.estimators,
        "cases": [f"{name}, N = {n:,}" for name, n in zip(grid.cases["dataset"], grid.cases["n"], strict=True)],
        "texts": list(texts),
        "cells": {name: column.tolist() for name, column in cells.items()} | numbers,
    }
