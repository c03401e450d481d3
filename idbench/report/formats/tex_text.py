"""Any text as LaTeX that needs no package, with an upper bound on its width."""

import re
import unicodedata
from functools import cache, lru_cache

SYMBOLS = {c: f"\\{c}" for c in "&%$#_"} | {
    "\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}", "|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", '"': "''",
    "[": "{[}", "]": "{]}", "*": "{*}", "`": "{`}", "–": "--", "—": "---", "−": "$-$", "±": r"$\pm$", "×": r"$\times$",
    "≥": r"$\geq$", "≤": r"$\leq$", "·": r"$\cdot$", "†": r"$\dagger$", "‡": r"$\ddagger$", "§": r"$\mathsection$",
    "‘": "{`}", "’": "'", "“": "``", "”": "''", "ß": r"{\ss}", "ø": r"{\o}", "Ø": r"{\O}", "ł": r"{\l}", "Ł": r"{\L}",
    "æ": r"{\ae}", "ı": r"{\i}",
}  # fmt: skip
SYMBOLS |= {chr(ord("₀") + digit): f"$_{digit}$" for digit in range(10)}
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"

# Widths in Computer Modern, in units of a digit, rounded up. Times and its kin are narrower.
WIDTHS = {
    character: width
    for characters, width in {
        "il.,:;'`![]|·": 0.57, " -jf": 0.68, "Irst()_": 0.8, "cez": 0.89, "0123456789ago/?*–${}\\~^": 1.0,
        "kqvxyJη": 1.06, "bdhnpuS": 1.12, "EFLPZ": 1.37, "wABCDGHKNOQRTUVXY=+<>&@±≥≤×−": 1.58, "m%#": 1.67,
    }.items()
    for character in characters
}  # fmt: skip
WIDEST = 2.1
LONGEST_WORD = 24  # in running text, a longer word may break anywhere


@cache
def _character(character: str) -> str:
    if character in SYMBOLS or character.isascii():
        return SYMBOLS.get(character, character)
    if character in GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if character.isupper() else name.lower()}$"
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in ACCENTS:
        return f"{{\\{ACCENTS[accents[0]]}{{{letter}}}}}"
    return f"(U+{ord(character):04X})"  # pdflatex has no glyph for it, and would stop


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    return "".join(map(_character, re.sub("-(?=-)", "-\0", text))).replace("\0", "{}")


def prose(text: str) -> str:
    """Running text, in which even a very long name cannot run into the margin."""
    words = (
        r"\allowbreak{}".join(map(escape, word)) if len(word) > LONGEST_WORD else escape(word) for word in text.split()
    )
    text = " ".join(words).replace(r"2$\cdot$log$_1$$_0$ N", r"$2\log_{10} N$").replace(r" \textgreater{} ", " $>$ ")
    return re.sub(r"(?<=\d) (?=\\%)", r"\\,", re.sub(r"(?<= )[dDNp](?=[,.]?( |$))", r"$\g<0>$", text))


def pieces(text: str) -> list[str]:
    """The text, cut after each character at which a line may break."""
    return re.findall(r"[^ :_/-]*[ :_/-]?", text)


@cache
def _width(character: str) -> float:
    written = _character(character)
    return sum(map(_width, written)) if written.startswith("(U+") else WIDTHS.get(character, WIDEST)


@lru_cache(maxsize=4096)
def width(text: str) -> float:
    return sum(map(_width, text))


def wrap(text: str, room: float) -> list[str]:
    """The text in lines no wider than the room, broken after a separator where there is one."""
    if width(text) <= room:
        return [text]
    lines = [""]
    for word in pieces(text):
        for piece in [word] if width(word.rstrip()) <= room else word:
            if lines[-1] and width(lines[-1] + piece.rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]
