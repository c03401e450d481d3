import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.synthetic_record import synthetic_record
from idbench import Citation, Curve, report
from idbench.scoring.record import Description

ODD_NAMES = [r"_a%b&c#d$e$\f{g}|h", "<script>alert(1)</script>", "=1+1", "[*Müller--η中~^`"]
ODD_MESSAGE = '=HYPERLINK("x") </script><img src=x onerror=alert(1)> 100% $x_1$ \\end{table} |\r\nline two'


@pytest.fixture(scope="session")
def program():
    """The path of a program. Without it a test is skipped, except in CI, which must install it."""

    def find(name):
        if (path := shutil.which(name)) is None:
            (pytest.fail if "CI" in os.environ else pytest.skip)(f"{name} is not on PATH")
        return path

    return find


@pytest.fixture(scope="session")
def odd():
    return ODD_NAMES, ODD_MESSAGE


@pytest.fixture(scope="session")
def full_record():
    """A little of everything that a record can hold, under names that are markup in one format or another."""
    names = ["mle:k=5", "mle:k=10", *ODD_NAMES]
    record = synthetic_record(names, datasets=12, seeds=2, sizes=(100, 1000), noise=(0, 0.1), failing=0.2)
    frame = record.frame.copy()
    frame.loc[frame["status"] != "ok", "message"] = ODD_MESSAGE
    real = frame["dataset"] == "sphere:d=7"
    frame.loc[real, ["dataset", "truth_kind", "truth_low", "truth_high"]] = [ODD_NAMES[0], "literature", 3, 5]
    frame.loc[frame["dataset"] == "sphere:d=3", "pointwise_error"] = 0.25
    frame["imported"] = frame["estimator"] == "=1+1"
    frame = frame[(frame["estimator"] != ODD_NAMES[1]) | (frame["seed"] == 0)]
    failed = tuple(frame.loc[frame["status"] != "ok", ["estimator", "dataset", "n", "seed"]].iloc[0])
    x = np.geomspace(0.01, 1, 20)
    paper = Citation("Ünal, Ö. and Smith, L.", r"100% of {a_b & $c \ #d", "J. <b>", 1988)
    return replace(
        record,
        frame=frame,
        datasets={**record.datasets, ODD_NAMES[0]: Description(ODD_MESSAGE, citations=[paper])},
        presentation={"highlight": "mle:k=5", "names": {"mle:k=10": "MLE with a name of more than thirty letters"}},
        provenance={"suite": ODD_NAMES[1], "command": "idbench run -e '<script>'", "versions": {"numpy": "2"}},
        published=[{"estimator": "mle:k=5", "dataset": "sphere:d=2", "n": 100, "value": 1.93, "source": ODD_NAMES[0]}],
        curves={(ODD_NAMES[0], "sphere:d=2", 100, 0): Curve(x, x**2, "$r_", "C(r)", True, True, (0.1, 0.5))},
        tracebacks={failed: "Traceback: <b>line 3</b>"},
    )


@pytest.fixture(scope="session")
def full_report(full_record, tmp_path_factory):
    return report.write(full_record, tmp_path_factory.mktemp("report")).parent
