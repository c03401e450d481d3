import math

import pandas as pd
import pytest

from idbench.scoring.record import COLUMNS, Record, as_frame


@pytest.fixture(scope="session")
def record_of():
    """A record from {estimator: {data set: answers by seed}}, where None is a failure, and {data set: truth}.

    A truth is a number (exact), a pair (a range from the literature) or None. With N = 100 the limit is 4.
    """

    def make(answers, truths, n=100, **described):
        rows = []
        for estimator, own in answers.items():
            for dataset, estimates in own.items():
                truth = truths[dataset]
                kind = "unknown" if truth is None else "literature" if isinstance(truth, tuple) else "exact"
                low, high = truth if kind == "literature" else (truth or math.nan,) * 2
                for seed, estimate in enumerate(estimates):
                    value = math.nan if estimate is None else estimate
                    cell = [estimator, dataset, n, seed, (low + high) / 2, value, value - 0.5, value + 0.5]
                    cell += [2 * math.log10(n), 1 + seed, 0.5, "error" if estimate is None else "ok", "", 30]
                    rows.append([*cell, low, high, kind, math.nan, "", False])
        return Record(
            as_frame(pd.DataFrame(rows, columns=list(COLUMNS)[: len(rows[0]) if rows else None])), **described
        )

    return make
