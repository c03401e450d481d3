"""Choosing a part of a record."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from idbench.errors import unknown
from idbench.interface import specs
from idbench.scoring import labels
from idbench.scoring.record import Record


def _matching(record: Record, column: str, wanted: Sequence[str] | str) -> list[str]:
    """The labels that some specs stand for. A bare name that is no label stands for all its settings."""
    present, found = list(record.frame[column].unique()), []
    for spec in [wanted] if isinstance(wanted, str) else wanted:
        if spec in present:
            found.append(spec)
            continue
        name, points = specs.parse(spec)
        for point in points:
            matches = [
                label
                for label in present
                if (labels.split(label)[0] == name and point.items() <= labels.split(label)[1].items())
                or (column == "estimator" and label in record.estimators and record.estimators[label].family == spec)
            ]
            if not matches:
                raise unknown(f"{column} in these results", specs.write(name, point), present)
            found += matches
    return list(dict.fromkeys(found))


def restricted(record: Record, estimators: Sequence[str] | None, datasets: Sequence[str] | None) -> Record:
    """The record of some estimators and data sets only, in the order in which they are named."""
    frame = record.frame
    for column, wanted in (("dataset", datasets), ("estimator", estimators)):
        if wanted:
            order = {label: index for index, label in enumerate(_matching(record, column, wanted))}
            frame = frame[frame[column].isin(order)]
            frame = frame.iloc[np.argsort(frame[column].map(order).to_numpy(), kind="stable")]
    return replace(record, frame=frame)
