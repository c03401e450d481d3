"""The page's templates."""

import jinja2

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("idbench.report.page"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
