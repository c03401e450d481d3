"""The files that a user's plugin reads, such as weights or settings. A result is stale once one of them changes."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from types import FrameType
from typing import Any

from idbench.harness.cache.digests import bounded_digest, recent_digest
from idbench.harness.cache.imports import is_installed

SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/")


class OpenedFiles:
    """Notes each file that Python opens on behalf of one of the given source files."""

    def __init__(self, sources: Collection[str]) -> None:
        self._sources = sources
        self._read: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._written: set[str] = set()
        if sources:
            sys.addaudithook(self._hear)

    def of(self, sources: Iterable[str]) -> str:
        """What these sources have read so far, as text for `have_changed`. A file that they write is no input."""
        found = {file: then for source in sources for file, then in self._read.get(source, {}).items()}
        inputs = {file: then for file, then in found.items() if file not in self._written}
        return json.dumps(inputs, sort_keys=True) if inputs else ""

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        callers = self._callers(sys._getframe(1))
        if not callers:
            return
        file, flags = Path(os.fsdecode(arguments[0])).absolute(), arguments[2]
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(str(file))
        elif _is_data(file):
            now = bounded_digest(file, recent_digest)
            for caller in callers:
                if self._read[caller].setdefault(str(file), now) != now:
                    self._read[caller][str(file)] = "changed during the run"

    def _callers(self, frame: FrameType | None) -> set[str]:
        """The given sources on the stack, up to an import or to this hook, whose reading is their own."""
        found = set()
        while frame and not frame.f_code.co_filename.startswith(("<frozen importlib", __file__)):
            if frame.f_code.co_filename in self._sources:
                found.add(frame.f_code.co_filename)
            frame = frame.f_back
        return found


def have_changed(reads: str) -> bool:
    """Whether any of these files is no longer as it was."""
    files = {Path(file): then for file, then in json.loads(reads).items()}
    return not all(_is_data(file) and bounded_digest(file) == then for file, then in files.items())


def _is_data(file: Path) -> bool:
    apart = is_installed(file) or "__pycache__" in file.parts or str(file).startswith(SYSTEM_FOLDERS)
    return not apart and file.suffix != ".py" and os.access(file, os.R_OK) and file.is_file()
