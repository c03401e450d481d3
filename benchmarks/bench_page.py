"""The report's page in Chromium: a change of choice beside the time that the page takes to load."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import idbench
from benchmarks import browsers
from benchmarks.timing import Row, Seconds

ALLOWED_SECONDS, ALLOWED_SHARE = 0.2, 0.1  # of the load; the larger holds
# From the change of address to the first task after the next frame, so with layout and paint.
CHANGE = """const [fragment, done] = arguments, began = performance.now();
history.replaceState(null, "", `#${fragment}`);
dispatchEvent(new HashChangeEvent("hashchange"));
requestAnimationFrame(() => setTimeout(() => done((performance.now() - began) / 1000)));"""
CHANGES = {
    "all but one estimator": "e=-twonn",
    "another metric": "metric=log-ratio",
    "one group": "d=pictures",
    "three estimators": "e=twonn+mle+danco",
}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, browsers.launch("chromium") as browser:
        idbench.run("lifelike", estimators="twonn", seeds=1, include="published", out=folder, progress=False)
        yield from page_rows(browser, Path(folder, "report.html"))


def page_rows(browser, page: Path) -> Iterator[Row]:
    def load() -> Seconds:
        browsers.show(browser, page)
        return Seconds(browser.execute_script("return performance.now()") / 1000)

    def change(start: str, fragment: str) -> Seconds:
        browser.execute_async_script(CHANGE, start)
        return Seconds(browser.execute_async_script(CHANGE, f"{start}&{fragment}"))

    allowed = Seconds(max(ALLOWED_SECONDS, ALLOWED_SHARE * load()))
    yield Row("load, with all estimators on lifelike", load, remark=lambda _: f"{page.stat().st_size / 1e6:.1f} MB")
    for view in ("overview", "datasets", "trends"):
        for name, fragment in CHANGES.items():
            yield Row(f"{view}: {name}", partial(change, f"view={view}", fragment), {"allowed": lambda: allowed}, 1)
