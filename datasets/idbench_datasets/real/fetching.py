"""Finding a data file on this machine, or downloading it and checking its hash."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from idbench.interface.datasets import UnavailableError

PATIENCE = 20  # seconds that a server may be silent
CHUNK = 1 << 16  # bytes between updates of the progress bar


def cache_folder() -> Path:
    """Where downloads are kept."""
    import pooch

    return Path(os.environ.get("IDBENCH_CACHE") or pooch.os_cache("idbench")).expanduser()


def copies(name: str) -> list[Path]:
    """The files of this name in the folder that IDBENCH_DATA names, and then among the downloads."""
    folders = filter(None, [os.environ.get("IDBENCH_DATA"), cache_folder()])
    return [path for folder in folders if (path := Path(folder, name).expanduser()).is_file()]


def is_offline() -> bool:
    return os.environ.get("IDBENCH_OFFLINE", "").lower() not in ("", "0", "false", "no")


@dataclass(frozen=True)
class Download:
    """A file with its hash, as pooch writes one, and the addresses to try in turn."""

    name: str
    checksum: str
    addresses: Sequence[str]

    def path(self) -> Path:
        """A sound copy on this machine. If IDBENCH_MIRROR is set, it is the only server that is asked."""
        from pooch.hashes import hash_matches

        faults = []
        for path in copies(self.name):
            if hash_matches(str(path), self.checksum):
                return path
            faults.append(f"{path} does not have the expected hash")
        mirror = os.environ.get("IDBENCH_MIRROR")
        if is_offline():
            faults.append("IDBENCH_OFFLINE is set")
        else:
            for address in [f"{mirror.rstrip('/')}/{self.name}"] if mirror else self.addresses:
                try:
                    return self._download(address)
                except OSError as error:  # the errors of requests are among these
                    faults.append(f"the download failed with {_cause(error)}")
                except ValueError:
                    faults.append("the download does not have the expected hash")
        raise UnavailableError(
            f"{self.name} is not at hand: {'; '.join(dict.fromkeys(faults))}. Get it from {self.addresses[0]}"
            f" and save it as {self.name} in the folder that IDBENCH_DATA names."
        )

    def _download(self, address: str) -> Path:
        import pooch
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        store = pooch.create(cache_folder(), "", registry={self.name: self.checksum}, urls={self.name: address})
        logger = pooch.get_logger()
        level = logger.level
        logger.setLevel("WARNING")  # the bar says what its log line would
        try:
            with Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True)) as progress:
                bar = _Bar(progress, f"Downloading {self.name}")
                return Path(store.fetch(self.name, downloader=pooch.HTTPDownloader(bar, CHUNK, timeout=PATIENCE)))
        finally:
            logger.setLevel(level)


class _Bar:
    """A task of rich's progress display, with the interface that pooch expects. It shows once bytes arrive."""

    total = 0

    def __init__(self, progress: Any, label: str) -> None:
        self._progress, self._task = progress, progress.add_task(label, total=None, visible=False)

    def update(self, size: int) -> None:
        self._progress.update(self._task, advance=size, total=self.total or None, visible=True)

    def reset(self) -> None:
        self._progress.reset(self._task)

    def close(self) -> None:
        self._progress.refresh()


def _cause(error: OSError) -> str:
    """The gist of an error, whose full text from requests runs to several lines."""
    response = getattr(error, "response", None)
    if response is not None:
        return f"HTTP status {response.status_code}"
    return f"{type(error).__name__} at {error.filename}" if error.filename else type(error).__name__
