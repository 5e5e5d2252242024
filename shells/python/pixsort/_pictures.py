"""The caller's images, arrays and tensors as the library's pictures, and results in their kind."""

from __future__ import annotations

import ctypes
import struct
import sys
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import MAX_CELLS, SAMPLE_TYPES, Array
from ._tables import as_numpy, check_size, describe, is_instance

WHITE = 65535
OWN_MODES = ("1", "L", "LA", "RGB", "RGBA", "P", "I;16", "I;16L", "I;16B", "I;16N")
KEPT_INFO = ("icc_profile", "gamma", "chromaticity", "srgb", "dpi")
EXIF_ORIENTATION = 274
SAMPLE = 1024  # of the values, to find where they crowd


class _Shown:
    """NumPy keeps this for as long as any view of the samples, and this keeps them."""

    def __init__(self, array: Array) -> None:
        self.array = array
        self.__array_interface__ = {
            "version": 3, "data": (array.samples, False),
            "shape": (array.height, array.width, array.channels),
            "typestr": (">" if array.is_big_endian else "=") + SAMPLE_TYPES[array.sample_type]}


def samples_of(drawn: Array) -> NDArray[Any]:
    """(height, width, channels), in the library's own memory."""
    return np.asarray(_Shown(drawn))


def copy_of(drawn: Array) -> Array:
    """With samples of its own."""
    samples, copy = samples_of(drawn).copy(), Array.from_buffer_copy(drawn)
    copy.samples, copy.owners = samples.ctypes.data, (samples,)
    return copy


def _describe(colours: NDArray[Any], *owners: object, **fields: int) -> Array:
    return describe(colours, *owners, height=colours.shape[0], width=colours.shape[1],
                    is_big_endian=colours.dtype.str == ">u2", **fields)


def _upright(stored: NDArray[Any], orientation: int) -> NDArray[Any]:
    """A view, by EXIF's number for how the picture lies."""
    down = -1 if orientation in (3, 4, 6, 7) else 1
    across = -1 if orientation in (2, 3, 7, 8) else 1
    return stored[::down, ::across].swapaxes(0, orientation > 4)


def _ranks_if_crowded(values: NDArray[Any], half_range: float) -> NDArray[np.float32] | None:
    """From 0 to 1. The values crowd if half of them lie within a 32nd of their range, as beside the
    sun in an HDR picture, or beside -9999 in a map of heights."""
    # A prime stride favours no channel or column.
    sample = np.unique(values.flat[np.arange(SAMPLE, dtype=np.int64) * 2654435761 % values.size])
    sample = sample[np.isfinite(sample)]
    halves, half = sample.astype(np.float64) / 2, len(sample) // 2
    if not half or (halves[half:] - halves[:-half]).min() > half_range / 32:
        return None
    ranks: NDArray[np.float32] = sample.searchsorted(values).astype(np.float32) / len(sample)
    return ranks


def _levels(values: NDArray[Any], whites: tuple[int, ...]) -> NDArray[np.uint16]:
    """Numbers in 16 bits, from 0 to the first white that suits them, or else over their range.

    Only whole numbers may have a white above 1.
    """
    least, most = float(values.min()), float(values.max())
    is_finite = np.isfinite(least) and np.isfinite(most)
    if not is_finite:
        finite = values[np.isfinite(values)]
        least, most = (float(finite.min()), float(finite.max())) if finite.size else (0, 1)
    white = next((white for white in whites if 0 <= least and most <= white), 0)
    if white > 1 and values.dtype.kind == "f" and (values > np.floor(values)).any():
        white = 0
    if white:
        least, most = 0, white
    # The range of float64s may overflow, but half of it cannot.
    scaled = np.multiply(values, 0.5, dtype=np.result_type(values, np.float32), order="C")
    if least:
        scaled -= least / 2
    scaled /= max(most / 2 - least / 2, float(np.finfo(scaled.dtype).tiny))
    ranks = None if white else _ranks_if_crowded(values, most / 2 - least / 2)
    if ranks is not None:
        scaled = (scaled + ranks) / 2
    if not is_finite:
        np.nan_to_num(scaled, copy=False, nan=0, posinf=1, neginf=0)
    scaled *= WHITE
    levels: NDArray[np.uint16] = np.rint(scaled, out=scaled).astype(np.uint16)
    return levels


def _stand_in(samples: NDArray[Any], whites: tuple[int, ...]) -> NDArray[np.uint16]:
    """16-bit colours for floats or wide integers. A pixel with a NaN is transparent."""
    channels = samples.shape[2]
    colours = samples[..., :3 if channels > 2 else 1]
    has_gaps = samples.dtype.kind == "f" and np.isnan(samples.min())
    if channels % 2 and not has_gaps:
        return _levels(colours, whites)
    alpha = np.full(samples.shape[:2], WHITE, np.uint16)
    if channels % 2 == 0:  # an alpha is on a scale of its own, and only none is transparent
        given = np.maximum(samples[..., -1], 0)
        alpha = np.maximum(_levels(given, whites), given > 0)
    if has_gaps:
        alpha[np.isnan(samples).any(axis=2)] = 0
    return np.dstack([_levels(colours, whites), alpha])


def _narrowed(levels: NDArray[np.uint16]) -> NDArray[Any]:
    """Colours that came from 8 bits go back to those, in which a streak's keys round otherwise."""
    low = levels.astype(np.uint8)
    if np.array_equal(low, levels >> 8):
        return low
    return levels


class Picture(ABC):
    """`array` is for the library. If it only stands in for the caller's samples, `originals` has
    those, as (height, width, channels), and the result is gathered from them."""

    array: Array
    originals: NDArray[Any] | None = None
    colours: NDArray[Any]  # the samples of `array`
    orientation = 1  # EXIF's, by which those were turned upright

    def _show(self, colours: NDArray[Any], *owners: object, **fields: int) -> None:
        self.colours, self.array = colours, _describe(colours, *owners, **fields)

    def beside(self, picture: Picture) -> Array:
        """As an option's value, in a sort of that picture."""
        return self.array

    def stored_shape(self) -> tuple[int, ...]:
        return self.colours.swapaxes(0, self.orientation > 4).shape[:2]

    def as_stored(self, order: NDArray[np.int32]) -> NDArray[np.int32]:
        """Turns indices in the upright picture into those in the caller's."""
        if self.orientation == 1:
            return order
        height, width = self.stored_shape()
        stored = np.arange(height * width, dtype=np.int32).reshape(height, width)
        return np.append(_upright(stored, self.orientation), np.int32(-1))[order]

    @abstractmethod
    def restore(self, drawn: Array) -> Any:
        """What the library drew from `array`, in this picture's kind."""

    @abstractmethod
    def restore_sheet(self, drawn: Array) -> Any:
        """The same, but as 8-bit RGB or RGBA whatever this picture's samples are."""

    @abstractmethod
    def _rebuild(self, originals: NDArray[Any]) -> Any:
        """Rearranged `originals`, in this picture's kind."""

    def gather(self, order: NDArray[Any]) -> Any:
        """The originals with these indices, where -1 is an empty cell."""
        assert self.originals is not None
        channels = self.originals.shape[2]
        result = self.originals.reshape(-1, channels).take(order, axis=0)
        if order.min() < 0:
            result[order < 0] = np.nan if result.dtype.kind == "f" and channels % 2 else 0
        return self._rebuild(result)


class Matcher:
    """Finds the originals for a frame in which pixels are on their way, by their colours."""

    def __init__(self, picture: Picture) -> None:
        self.channels = picture.colours.shape[2]
        self.keys, self.indices = np.unique(self._keys(picture.colours), return_index=True)

    def _keys(self, colours: NDArray[Any]) -> NDArray[np.uint64]:
        padded = np.zeros((*colours.shape[:2], 4), np.uint16)
        padded[..., :self.channels] = colours[..., :self.channels]
        return padded.view(np.uint64)[..., 0]

    def order_of(self, frame: Array) -> NDArray[Any]:
        colours = samples_of(frame)
        keys = self._keys(colours)
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        is_found = self.keys[places] == keys
        if frame.channels > self.channels:
            is_found &= colours[..., -1] > 0
        return np.where(is_found, self.indices[places], -1)


class ArrayPicture(Picture):
    def __init__(self, value: Any, is_mask: bool) -> None:
        samples = as_numpy(value)
        shape = samples.shape
        self.tensor_type = value.dtype if is_instance(value, "torch", "Tensor") else None
        self.is_flat = len(shape) == 2
        self.is_planar = len(shape) == 3 and shape[0] <= 4 < shape[2]
        self.is_bool = samples.dtype.kind == "b"
        samples = self._channels_last(samples)
        if samples.ndim != 3 or not 1 <= samples.shape[2] <= 4:
            raise ValueError("a picture's shape is (height, width), with 1 to 4 channels last or "
                             f"first, and this has {shape}; layout() takes other numbers")
        check_size(samples.shape[:2], MAX_CELLS)
        if self.is_bool or (is_mask and samples.dtype.kind in "iu"
                            and samples.min() >= 0 and samples.max() == 1):
            self._show(samples.astype(np.uint8, copy=False) * np.uint8(255))
        elif samples.dtype.str[1:] in ("u1", "u2"):
            self._show(samples)
        else:
            self.originals = samples
            whites = (1, 255, WHITE) if samples.dtype.kind == "f" else (255, WHITE)
            self._show(_narrowed(_stand_in(samples, whites)))
        if is_instance(value, "numpy.ma", "MaskedArray"):
            self.originals = self._channels_last(value)

    def _channels_last(self, samples: NDArray[Any]) -> NDArray[Any]:
        if self.is_planar:
            return samples.transpose(1, 2, 0)
        return samples[..., None] if self.is_flat else samples

    def beside(self, picture: Picture) -> Array:
        """An array of an image's size was made from it, or for it, as it lay. So it turns too."""
        if picture.orientation == 1 or self.colours.shape[:2] != picture.stored_shape():
            return self.array
        return _describe(_upright(self.colours, picture.orientation))

    def restore(self, drawn: Array) -> Any:
        samples = samples_of(drawn)
        return self._rebuild(samples > 0 if self.is_bool else samples)

    def restore_sheet(self, drawn: Array) -> Any:
        return self._in_kind(samples_of(drawn))

    def _in_kind(self, samples: NDArray[Any]) -> Any:
        if self.is_planar:
            samples = samples.transpose(2, 0, 1)
        elif self.is_flat and samples.shape[2] == 1:
            samples = samples[..., 0]
        return samples if self.tensor_type is None else sys.modules["torch"].from_numpy(samples)

    def _rebuild(self, originals: NDArray[Any]) -> Any:
        result = self._in_kind(originals)
        return result if self.tensor_type is None else result.to(self.tensor_type)


class ImagePicture(Picture):
    """One of Pillow's."""

    def __init__(self, image: Any) -> None:
        check_size(image.size[::-1], MAX_CELLS)
        image.load()  # which may set the mode, the palette and the info
        self.image, self.orientation, mode = image, self._orientation(image), image.mode
        samples = self._samples(image.convert("L") if mode == "1" else image)
        clear = image.info.get("transparency")
        if mode == "P":
            palette = self._palette(image)
            self._show(samples, palette, palette=palette.ctypes.data, palette_size=len(palette))
            return
        if mode not in OWN_MODES:
            self.originals = samples
            if mode == "I":  # in which an older Pillow opens 16-bit PNGs
                samples = _stand_in(samples, (WHITE,))
            elif mode == "F":
                samples = _narrowed(_stand_in(samples, (1, 255, WHITE)))
            else:
                shown = {"La": "LA", "RGBa": "RGBA", "PA": "RGBA"}.get(mode, "RGB")
                samples = self._samples(image.convert(shown))
        if clear is None or samples.shape[2] % 2 == 0 or mode not in (*OWN_MODES, "I"):
            self._show(samples)
        else:
            colour = np.array(255 * bool(clear) if mode == "1" else clear, np.uint16, ndmin=1)
            colour = np.resize(colour, samples.shape[2])
            self._show(samples, colour, clear_colour=colour.ctypes.data)

    @staticmethod
    def _orientation(image: Any) -> int:
        try:
            stated = image.getexif().get(EXIF_ORIENTATION) if "exif" in image.info else 1
        except (SyntaxError, struct.error):  # which are Pillow's for damage
            return 1
        return int(stated) if stated in range(1, 9) else 1

    def _samples(self, image: Any) -> NDArray[Any]:
        return _upright(np.asarray(image).reshape(image.height, image.width, -1), self.orientation)

    @staticmethod
    def _palette(image: Any) -> NDArray[np.uint8]:
        """RGBA, as Pillow shows each index, even one that is past the palette's end."""
        size = max(len(image.getpalette() or []) // 3, image.getextrema()[1] + 1)
        indices = image.crop((0, 0, size, 1))
        indices.frombytes(bytes(range(size)))
        return np.array(indices.convert("RGBA"), np.uint8).reshape(size, 4)

    def _make(self, mode: str, samples: NDArray[Any]) -> Any:
        image = sys.modules["PIL.Image"].frombytes(mode, samples.shape[1::-1],
                                                   np.ascontiguousarray(samples))
        image.info = {key: value for key, value in self.image.info.items() if key in KEPT_INFO}
        if self.orientation > 4 and "dpi" in image.info:
            image.info["dpi"] = image.info["dpi"][::-1]
        return image

    def restore_sheet(self, drawn: Array) -> Any:
        image = self._make("RGBA"[:drawn.channels], samples_of(drawn))
        image.info = {}
        return image

    def restore(self, drawn: Array) -> Any:
        samples, mode = samples_of(drawn), self.image.mode
        if drawn.palette:
            image = self._make("P", samples)
            rgba = ctypes.string_at(drawn.palette, 4 * drawn.palette_size)
            image.putpalette(np.frombuffer(rgba, np.uint8).reshape(-1, 4)[:, :3].tobytes())
            alphas = rgba[3::4].rstrip(b"\xff")
            if alphas:  # a GIF can have only the first form
                is_one = alphas.lstrip(b"\xff") == b"\0"
                image.info["transparency"] = len(alphas) - 1 if is_one else alphas
            return image
        if samples.itemsize == 2:  # Pillow has no 16-bit grey with alpha
            image = self._make(mode, samples[..., :1])
        else:
            image = self._make(("L", "LA", "RGB", "RGBA")[drawn.channels - 1], samples)
        if mode == "1" and image.mode == "L":
            image = image.convert("1", dither=0)
        if drawn.clear_colour:
            image.info["transparency"] = self.image.info["transparency"]
        return image

    def _rebuild(self, originals: NDArray[Any]) -> Any:
        image = self._make(self.image.mode, originals)
        if image.mode == "PA":
            image.putpalette(self.image.getpalette())
        if self.array.clear_colour:
            image.info["transparency"] = self.image.info["transparency"]
        return image


def read_picture(value: object, is_mask: bool = False) -> Picture:
    """In an array that `is_mask`, integers that are all 0 or 1 are black and white."""
    if is_instance(value, "PIL.Image", "Image"):
        return ImagePicture(value)
    if is_instance(value, "pandas", "DataFrame"):
        raise TypeError("a data frame is no picture; layout() takes one")
    if isinstance(value, (str, bytes)) or hasattr(value, "__fspath__"):
        raise TypeError(f"pixsort reads no files; open {value!r} first, as with PIL.Image.open")
    return ArrayPicture(value, is_mask)
