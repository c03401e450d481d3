"""The fractal dimension of a picture."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from PIL import Image

from idbench.analysis import boxes
from idbench.arrays import Booleans, Floats
from idbench.errors import InputError, require_known
from idbench.files import objects, pictures
from idbench.interface.estimators import Estimate

Mode = Literal["auto", "dark", "light", "grey"]
MODES = ("auto", "dark", "light", "grey")
LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # ITU-R 601, as Pillow turns color into grey
EXTREME, TWO_TONE = 0.15, 0.7  # a drawing has this share of its pixels this near black or white, despite soft edges
INK = 0.35  # of the way from the background to the figure; at half, faint thin lines fall apart
PATCHES = 16  # across the picture


def image(pixels: Any, mode: Mode = "auto") -> Estimate:
    """The fractal dimension of a picture: an array of grey levels or of RGB(A) colors, or a Pillow image.

    `mode="dark"` or `"light"` counts the boxes that cover the pixels of that shade, and gives 0 to 2. `"grey"` takes
    the levels as the heights of a surface, and gives 2 to 3. By default the picture itself decides.
    """
    require_known("mode", MODES, mode)
    levels = _levels(pictures.pixels_of(pixels) if isinstance(pixels, Image.Image) else objects.as_array(pixels))
    if mode == "auto":
        mode = _mode(levels)
    if mode == "grey":
        result = boxes.surface_dimension(levels)
        how = "The grey levels were measured as a surface, by differential box counting: 2 is smooth and 3 is noise."
    else:
        figure = levels < 1 - INK if mode == "dark" else levels > INK
        result = boxes.box_dimension(figure)
        how = f"The {np.count_nonzero(figure):,} {mode} pixels were taken as the figure, and measured by box counting."
    return replace(result, notes=[how, *result.notes])


def _levels(pixels: Any) -> Floats:
    """Brightness from 0, the darkest pixel, to 1."""
    try:
        array = np.squeeze(np.asarray(pixels))
    except ValueError as error:
        raise InputError(f"The pixels must be rows of equal length: {error}") from error
    if array.ndim == 3 and len(array) in (3, 4) and array.shape[2] > 4:
        array = np.moveaxis(array, 0, 2)  # PyTorch puts the channels first
    if array.dtype.kind not in "biuf" or not array.size or array.ndim not in (2, 3) or array.shape[2:] > (4,):
        raise InputError(
            f"A picture is height x width numbers, with up to 4 channels, not {array.dtype} of shape {array.shape}."
        )
    pictures.require_pixels(*array.shape[:2])
    if not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0][:2]
        raise InputError(f"The pixel in row {row}, column {column} (counting from 0) is not a finite number.")
    channels = array.shape[2] if array.ndim == 3 else 1
    grey = array if channels == 1 else array[..., 0] if channels == 2 else array[..., :3] @ LUMA
    levels = _stretched(grey)
    if channels in (2, 4) and array[..., -1].min() < array[..., -1].max():
        # What is transparent is background, in the shade that contrasts with what is drawn.
        opacity = _stretched(array[..., -1])
        backdrop = float(np.average(levels, weights=opacity) < 0.5)
        levels = _stretched(backdrop + opacity * (levels - backdrop))
    if not levels.any():
        raise InputError("The picture is all one shade, so there is nothing to measure. A figure needs a margin.")
    return levels


def _stretched(values: Any) -> Floats:
    levels: Floats = values.astype(np.result_type(values.dtype, np.float32))
    levels -= levels.min()
    levels /= levels.max() or 1
    return levels


def _mode(levels: Floats) -> Mode:
    if np.count_nonzero((levels < EXTREME) | (levels > 1 - EXTREME)) < TWO_TONE * levels.size:
        return "grey"
    light = levels > 0.5
    rim_is_light = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]]).mean() > 0.5
    rim_shade = light if rim_is_light else ~light
    # The rim is background, unless the figure was cropped to its edges, as a carpet can be. Then the rim's shade
    # is spread finely over the picture, and only the other has empty areas.
    cropped = rim_shade.mean() > 0.3 and not _has_plain_patch(rim_shade) and _has_plain_patch(~rim_shade)
    return "dark" if rim_is_light != cropped else "light"


def _has_plain_patch(shade: Booleans) -> bool:
    side = max(1, min(shade.shape) // PATCHES)
    rows, columns = shade.shape[0] // side, shade.shape[1] // side
    return bool(shade[: rows * side, : columns * side].reshape(rows, side, columns, side).all(axis=(1, 3)).any())
