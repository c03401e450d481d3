import html

from idbench.report.terminal import ranking

Picture = None


def page(grid, *_):
    return html_table(grid.record)


def html_table(record):
    return f"<pre>{html.escape(ranking(record))}</pre>"
