"""Reports: beside the run that they describe, and at ten times the size."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.synthetic_record import synthetic_record
from benchmarks.timing import IDBENCH, Row, process
from idbench import report

RUN_WITHOUT_REPORT = "import idbench; idbench.run('quick', progress=False)"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        process(IDBENCH, "run", "quick", "--out", folder)()
        run = process(Path(IDBENCH).with_name("python"), "-c", RUN_WITHOUT_REPORT)
        yield Row("idbench report, on quick", process(IDBENCH, "report", folder), {"its run, without report": run}, 1)
        yield Row("idbench table, on quick", process(IDBENCH, "table", folder))

        def page_size(_: float) -> str:
            return f"page of {(Path(folder) / 'report.html').stat().st_size / 1e6:.1f} MB"

        report.warm_up()
        for estimators, datasets, seeds in [(8, 24, 5), (50, 10, 20), (50, 100, 20), (50, 200, 1), (50, 2000, 1)]:
            record = synthetic_record(estimators, datasets, seeds, failing=0.05)
            work = f"report of {len(record.frame):,} rows: {estimators} estimators x {datasets} sets x {seeds} seeds"
            yield Row(work, partial(report.write, record, folder), remark=page_size)
