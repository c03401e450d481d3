"""Where a method or a data set was published."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Citation:
    """One publication, in plain text. `authors` reads as in BibTeX: "Levina, E. and Bickel, P. J."."""

    authors: str
    title: str
    venue: str
    year: int

    def __str__(self) -> str:
        return f"{self.authors} ({self.year}). {self.title}. {self.venue}."
