"""references.bib, for exactly the methods and data sets that a record holds."""

import re
import unicodedata

from idbench.interface.citations import Citation
from idbench.report.formats.tex_text import escape
from idbench.report.table_model import plain
from idbench.scoring import labels
from idbench.scoring.record import Record


def cited(record: Record) -> dict[Citation, list[str]]:
    """Each publication, with the names of the estimators and data sets that come from it."""
    found: dict[Citation, dict[str, None]] = {}
    for column, described in (("estimator", record.estimators), ("dataset", record.datasets)):
        for label in record.frame[column].unique():
            for citation in described[label].citations if label in described else ():
                found.setdefault(citation, {})[labels.split(label)[0]] = None
    return {citation: list(found[citation]) for citation in sorted(found, key=str)}


def _key(citation: Citation) -> str:
    """Such as levina2004maximum. It depends on no other entry, so that a paper's \\cite outlasts a change of suite."""

    def letters(text: str) -> list[str]:
        return re.findall("[a-z]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower())

    author = "".join(letters(re.split(",| and ", citation.authors)[0]))
    word = next((word for word in letters(citation.title) if len(word) > len("the")), "")
    return f"{author}{citation.year}{word}"


def bibliography(record: Record) -> str:
    entries: dict[str, str] = {}
    for citation, users in cited(record).items():
        key = _key(citation)
        while key in entries:
            key += "b"
        fields = {
            "author": escape(plain(citation.authors)),
            "title": f"{{{escape(plain(citation.title))}}}",
            "howpublished": escape(plain(citation.venue)),
            "year": citation.year,
            "keywords": escape(plain(", ".join(users))),
        }
        entries[key] = (
            f"@misc{{{key},\n" + "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items()) + "}\n"
        )
    return "\n".join(entries.values())
