"""Reports: beside the run that they describe, and at ten times the size."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.synthetic_record import synthetic_record
from benchmarks.timing import IDBENCH, Row, Seconds, best_time, process
from idbench import report

RUN_WITHOUT_REPORT = "import idbench; idbench.run('quick', progress=False)"
PAPER = Path(__file__).parents[1] / "examples" / "paper"


def paper_row(folder: Path) -> Row:
    """The example paper from nothing, beside its own estimator's cells and twice a plain report of the same rows."""
    paper = shutil.copytree(PAPER, folder / "paper", ignore=shutil.ignore_patterns("results"))
    whole = (paper / "paper.toml").read_text("utf-8")
    plain = whole.partition("[[table]]")[0]
    (paper / "plain.toml").write_text(plain.replace('out = "results"', 'out = "plain"'), "utf-8")
    (paper / "own.toml").write_text(plain.replace('include = ["published"]\nout = "results"', ""), "utf-8")

    def ours() -> None:
        shutil.rmtree(paper / "results", ignore_errors=True)
        process(IDBENCH, "run", "paper.toml", cwd=paper)()

    def allowed() -> Seconds:
        process(IDBENCH, "run", "plain.toml", cwd=paper)()
        own = process(
            Path(IDBENCH).with_name("python"), "-c", RUN_WITHOUT_REPORT.replace("quick", "own.toml"), cwd=paper
        )
        return Seconds(best_time(own) + 2 * best_time(process(IDBENCH, "report", "plain", cwd=paper)))

    return Row("idbench run examples/paper/paper.toml", ours, {"its own cells and two plain reports": allowed}, 1)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        process(IDBENCH, "run", "quick", "--out", folder)()
        run = process(Path(IDBENCH).with_name("python"), "-c", RUN_WITHOUT_REPORT)
        yield Row("idbench report, on quick", process(IDBENCH, "report", folder), {"its run, without report": run}, 1)
        yield Row("idbench table, on quick", process(IDBENCH, "table", folder))

        yield paper_row(Path(folder))

        def page_size(_: float) -> str:
            return f"page of {(Path(folder) / 'report.html').stat().st_size / 1e6:.1f} MB"

        report.warm_up()
        for estimators, datasets, seeds in [(8, 24, 5), (50, 10, 20), (50, 100, 20), (50, 200, 1), (50, 2000, 1)]:
            record = synthetic_record(estimators, datasets, seeds, failing=0.05)
            work = f"report of {len(record.frame):,} rows: {estimators} estimators x {datasets} sets x {seeds} seeds"
            yield Row(work, partial(report.write, record, folder), remark=page_size)
