import re
from dataclasses import replace

import pytest

from benchmarks.synthetic_record import synthetic_record
from idbench import report
from idbench.report import page_data
from idbench.scoring import Grid

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, full_report):
    """The report, opened offline. Whatever a test does, it must log no error and ask for nothing but itself."""
    with browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]) as context:
        page, trouble, address = context.new_page(), [], (full_report / "report.html").as_uri()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith((address, "data:")) or trouble.append(request.url))
        page.goto(address)
        yield page
    assert trouble == []


def column(page, table, index):
    return page.locator(f"#{table} tbody tr:visible td:nth-child({index})").all_text_contents()


def test_a_heading_sorts_by_number_both_ways(page):
    for reverse in (False, True):
        page.locator("#errors th").nth(4).click()
        values = [float(text.split()[0]) for text in column(page, "errors", 5)]
        assert values == sorted(values, reverse=reverse)
        assert len(values) == 48


def test_the_filter_chooses_rows_and_columns(page):
    page.fill("#estimates input", "bent-cube:d=2 MLE")
    assert set(column(page, "estimates", 1)) == {"bent-cube:d=2", "bent-cube:d=2:noise=0.1"}
    assert page.locator("#estimates th:visible").all_text_contents()[4:] == ["mle:k=5", "mle:k=10"]
    page.fill("#estimates input", "")
    assert (len(column(page, "estimates", 1)), page.locator("#estimates th:visible").count()) == (48, 10)


def test_the_button_copies_the_latex_file(page, full_report):
    page.click("#leaderboard button")
    page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == (full_report / "tables/leaderboard.tex").read_text()


def test_a_cell_leads_to_its_seeds_and_their_errors(page, full_record, odd):
    estimator, dataset, n, _ = next(iter(full_record.tracebacks))
    grid = Grid(full_record)
    case = grid.cases.query("dataset == @dataset and n == @n").index[0]
    page.click(f'#estimates [data-cell="{grid.estimators.index(estimator)} {case}"]')
    page.locator("#seeds").wait_for()
    assert page.text_content("#seeds h3") == f"{estimator} on {dataset}, N = {n:,}"
    assert column(page, "seeds", 1) == ["0", "1"]
    assert f"{odd[1]}\n\nTraceback: <b>line 3</b>" in column(page, "seeds", 6)


def test_names_stay_text_and_every_picture_loads(page, odd):
    assert set(odd[0]) < set(column(page, "leaderboard", 2))
    assert page.text_content("#command") == "idbench run -e '<script>'"
    assert page.locator("script").count() == 2
    assert page.evaluate("document.images.length > 5 && [...document.images].every(image => image.naturalWidth > 0)")


def test_the_notebook_view_has_the_findings_and_no_script(full_record):
    view = report.html_table(full_record)
    assert "lowest mean error" in view
    assert not re.search("<script|<img", view)


def test_failures_keep_their_messages_when_notes_overflow_the_page(monkeypatch):
    record = synthetic_record(failing=0.5)
    notes = record.frame["message"].where(record.frame["status"] != "ok", record.frame.index.map("note {}".format))
    monkeypatch.setattr(page_data, "TEXT_CHARACTERS", 100)
    texts = page_data.seed_data(Grid(replace(record, frame=record.frame.assign(message=notes))))["texts"]
    assert "The curve has no straight part." in texts
    assert len(texts) < 20
