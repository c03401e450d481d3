"""Pictures, as arrays of pixels."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from idbench.errors import InputError
from idbench.files import formats, sizes

MOST_PIXELS = 170_000_000  # 13,000 on a side, just under what Pillow opens at all
KINDS = ["PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM"]  # not EPS, for which Pillow would run another program
PLAIN_MODES = ("L", "I", "F", "I;16", "I;16B")


def require_pixels(height: int, width: int) -> None:
    """Refuse a picture that is past the limit, or too large for this machine."""
    if height * width > MOST_PIXELS:
        raise InputError(f"The picture is {width:,} x {height:,}, and the limit is {MOST_PIXELS:,} pixels.")
    sizes.require_room((height, width))


def pixels_of(picture: Image.Image) -> NDArray[Any]:
    """A picture as grey levels, or as red, green, blue and perhaps opacity."""
    require_pixels(picture.height, picture.width)
    if picture.has_transparency_data:
        return np.asarray(picture.convert("RGBA"))
    return np.asarray(picture if picture.mode in PLAIN_MODES else picture.convert("L"))


def read_pixels(path: str | Path, key: str | None = None) -> tuple[NDArray[Any], list[str]]:
    """The pixels of a picture file, or of any file that holds a matrix, and notes on the reading."""
    with formats.opened(path) as stream:
        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                picture = Image.open(stream, formats=KINDS)
                if key is not None:
                    raise InputError("It is a picture, with no arrays for --key to choose from.")
                frames = ["The file has several frames, and the first was read."]
                return pixels_of(picture), frames if getattr(picture, "is_animated", False) else []
        except Image.DecompressionBombError as error:
            raise InputError(f"The picture has more than the limit of {MOST_PIXELS:,} pixels.") from error
        except UnidentifiedImageError as error:
            if formats.start_of(stream).startswith((b"%PDF", b"%!PS", b"<", *formats.PICTURES)):
                raise InputError("It is damaged, or is not made of pixels. Save it as PNG.") from error
        table = formats.read_stream(stream, key)
        return table.numbers.reshape(table.shape or table.numbers.shape), list(table.notes)
