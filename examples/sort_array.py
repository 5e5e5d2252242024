#!/usr/bin/python3
"""Sorts a NumPy array of random colours with libpixsort, then a table of floats, and checks both.

For a library under a private prefix, set LD_LIBRARY_PATH or PKG_CONFIG_PATH.
"""

import ctypes
import subprocess
import sys
from ctypes import POINTER, c_char, c_size_t, c_ssize_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SONAME = "libpixsort.so.1"
SAMPLE_TYPES: dict[np.dtype[Any], int] = {
    np.dtype(code): number for number, code in enumerate("u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8".split())
}
EFFORT_FAST = 1
NUMBERS = 1


# These three follow pixsort.h. They stay valid with later libraries, which go by `size`.
class Error(ctypes.Structure):
    _fields_ = [("status", c_uint32), ("message", c_char * 1024)]


class Array(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t), ("samples", c_void_p), ("row_stride", c_ssize_t), ("movable", c_void_p),
        ("width", c_uint32), ("height", c_uint32),
        ("sample_type", c_uint32), ("channels", c_uint32),
        ("content", c_uint32), ("item_count", c_uint32), ("items", c_void_p),
    ]


class Options(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t), ("target", POINTER(Array)), ("seed", c_uint64),
        ("mode", c_uint32), ("radius", c_uint32), ("last_radius", c_uint32), ("effort", c_uint32),
        ("has_iters", c_uint32), ("iters", c_uint32), ("has_reach", c_uint32), ("reach", c_uint32),
        ("space", c_uint32), ("edges", c_uint32), ("window", c_uint32), ("translucent", c_uint32),
    ]


def load_library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(SONAME)
    except OSError:
        folder = subprocess.check_output(["pkg-config", "--variable=libdir", "pixsort"], text=True)
        # pkg-config escapes spaces for the shell.
        return ctypes.CDLL(str(Path(folder.strip().replace("\\ ", " ")) / SONAME))


class Sorter:
    """One device and its compiled kernels, for as many arrays as there are."""

    def __init__(self) -> None:
        self.library = load_library()
        # Optional: it finds OpenCL a cache where the usual one is not writable.
        self.library.pixsort_init()
        self.context = c_void_p()
        self.call("pixsort_open", None, ctypes.byref(self.context))

    def close(self) -> None:
        self.library.pixsort_close(self.context)
        self.context = c_void_p()

    def call(self, function: str, *arguments: object) -> None:
        error = Error()
        if self.library[function](*arguments, ctypes.byref(error)):
            raise RuntimeError(error.message.decode())

    def sort(self, colours: NDArray[Any], **options: int) -> NDArray[np.uint32]:
        """For each cell of a height x width x channels array, the flat index of its new colour."""
        colours = np.ascontiguousarray(colours)
        height, width, channels = colours.shape
        array = Array(size=ctypes.sizeof(Array), samples=colours.ctypes.data, width=width,
                      height=height, sample_type=SAMPLE_TYPES[colours.dtype], channels=channels)
        return self.origins(array, options)

    def lay_out(self, table: NDArray[Any], columns: int, **options: int) -> NDArray[np.int64]:
        """A grid of the row numbers of an items x channels table, with -1 in an empty cell."""
        table = np.ascontiguousarray(table)
        count, channels = table.shape
        array = Array(size=ctypes.sizeof(Array), samples=table.ctypes.data, width=columns,
                      height=-(-count // columns), sample_type=SAMPLE_TYPES[table.dtype],
                      channels=channels, content=NUMBERS, item_count=count)
        grid = self.origins(array, options).astype(np.int64)
        return np.where(grid < count, grid, -1)

    def origins(self, array: Array, options: dict[str, int]) -> NDArray[np.uint32]:
        origins = np.empty((array.height, array.width), np.uint32)
        self.call("pixsort_sort", self.context, ctypes.byref(array),
                  ctypes.byref(Options(size=ctypes.sizeof(Options), **options)),
                  c_void_p(origins.ctypes.data))
        return origins


def roughness(colours: NDArray[np.uint8]) -> float:
    """The mean step in a channel, from a cell to the next across and down."""
    signed = colours.astype(np.int32)
    return sum(float(np.abs(np.diff(signed, axis=axis)).mean()) for axis in (0, 1)) / 2


def main() -> None:
    colours = np.random.default_rng(1).integers(0, 256, (48, 64, 3), np.uint8)
    # Ten clusters of 50 floats, in turn.
    kinds = np.arange(500) % 10
    table = np.random.default_rng(2).normal(np.eye(10, 50)[kinds], 0.1).astype(np.float32)
    sorter = Sorter()
    try:
        origins = sorter.sort(colours, effort=EFFORT_FAST, seed=7)
        grid = sorter.lay_out(table, columns=24)
    finally:
        sorter.close()
    if not np.array_equal(np.sort(origins, axis=None), np.arange(origins.size)):
        sys.exit("sort_array: the result is not a permutation")

    before, after = roughness(colours), roughness(colours.reshape(-1, 3)[origins])
    print(f"neighbours were {before:.1f} apart, and are {after:.1f} apart")
    if after > before / 3:
        sys.exit("sort_array: the result is not smooth")

    alike = (kinds[grid[:, 1:]] == kinds[grid[:, :-1]])[grid[:, 1:] >= 0].mean()
    print(f"{alike:.0%} of {len(table)} items have one of their own cluster to their left")
    if alike < 0.8:
        sys.exit("sort_array: the clusters are not gathered")


if __name__ == "__main__":
    main()
