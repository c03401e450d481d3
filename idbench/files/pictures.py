"""Pictures, as arrays of pixels."""

import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageSequence, UnidentifiedImageError

from idbench.errors import InputError
from idbench.files import formats, objects, sizes

MOST_PIXELS = 170_000_000  # 13,000 on a side, just under what Pillow opens at all
KINDS = ["PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM"]  # not EPS, for which Pillow would run another program
DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")  # a conversion would clip these to 8 bits
MOST_CHANNELS = 4


def require_pixels(*sides: int) -> None:
    """Refuse a picture or a volume that is past the limit, or too large for this machine."""
    if len(sides) == 2 and math.prod(sides) > MOST_PIXELS:
        raise InputError(f"The picture is {sides[1]:,} x {sides[0]:,}, and the limit is {MOST_PIXELS:,} pixels.")
    sizes.require_room(sides)


def pixels_of(picture: Image.Image) -> NDArray[Any]:
    """A picture as grey levels, or as red, green, blue and perhaps opacity."""
    require_pixels(picture.height, picture.width)
    if picture.mode in DEEP_MODES:
        return np.asarray(picture)
    if picture.has_transparency_data:
        return np.asarray(picture.convert("RGBA"))
    return np.asarray(picture.convert("L"))


def frames_of(picture: Image.Image, ndim: int | None = None) -> tuple[NDArray[Any], list[str]]:
    """The pixels of a picture, or the voxels of a stack of them, and notes. By default a TIFF's pages are a stack."""
    frames = getattr(picture, "n_frames", 1)
    if frames == 1 or ndim == 2 or (ndim is None and (picture.format != "TIFF" or frames <= MOST_CHANNELS)):
        return pixels_of(picture), ["The file has several frames, and only one was read."] if frames > 1 else []
    require_pixels(frames, picture.height, picture.width)
    size, pages = picture.size, []
    for page in ImageSequence.Iterator(picture):
        if page.size != size:
            raise InputError("Its frames differ in size, so they make no volume. --ndim 2 measures the first.")
        pages.append(np.asarray(page if page.mode in DEEP_MODES else page.convert("L")))
    return np.stack(pages), []


def read_pixels(path: str | Path, key: str | None = None, ndim: int | None = None) -> tuple[NDArray[Any], list[str]]:
    """The pixels of a picture file, or of any file that holds an array, and notes on the reading."""
    with formats.opened(path) as stream:
        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                picture = Image.open(stream, formats=KINDS)
                if key is not None:
                    raise InputError("It is a picture, with no arrays for --key to choose from.")
                return frames_of(picture, ndim)
        except Image.DecompressionBombError as error:
            raise InputError(f"The picture has more than the limit of {MOST_PIXELS:,} pixels.") from error
        except UnidentifiedImageError as error:
            if formats.start_of(stream).startswith((b"%PDF", b"%!PS", b"<", *formats.PICTURES)):
                raise InputError("It is damaged, or is not made of pixels. Save it as PNG.") from error
        table = formats.read_stream(stream, key)
        return objects.as_array(table.numbers).reshape(table.shape or table.numbers.shape), list(table.notes)
