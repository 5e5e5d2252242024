"""Prints how long the installed package takes, over the library's own time for the same work.

usage: python calls.py [SECONDS]    how long to repeat each case; the default is 3

The library's own time is that of one pixsort_apply, with its context open and its recipe set. Both
run on the built-in device, in turns, and each figure is a median.
"""

from __future__ import annotations

import ctypes
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
from PIL import Image

import pixsort
from pixsort import _jobs, _library, _pictures, _tables

SAMPLE = Path(__file__).resolve().parents[3] / "data" / "sample.png"
# A call chooses its device, unless it might choose a GPU.
DEVICE = "builtin" if any(name.startswith("gpu") for name in pixsort.devices()) else None


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(name: str, budget: float, function: Any, data: object, **options: object) -> None:
    array = (_tables.table_array(_tables.read_table(data).numbers) if function is pixsort.layout
             else _pictures.read_picture(data).array)
    recipe = _jobs.Recipe(function.__name__, options)
    context = _jobs.Context(_library.Settings(ctypes.sizeof(_library.Settings),
                                              device=_library.DEVICE_BUILTIN))

    def apply() -> None:
        _library.call(_library.library.pixsort_apply, context.handle, recipe.handle,
                      ctypes.byref(array), ctypes.byref(_library.ArrayHandle()))

    pairs: list[tuple[float, float]] = []
    end = time.perf_counter() + budget
    while len(pairs) < 5 or time.perf_counter() < end:
        pairs.append((seconds_of(apply),
                      seconds_of(lambda: function(data, device=DEVICE, **options))))
    own, whole = (statistics.median(pair[side] for pair in pairs) for side in (0, 1))
    ratio = statistics.median(call / alone for alone, call in pairs)
    print(f"{name:36} {own * 1e3:10.2f} {whole * 1e3:10.2f} {ratio:6.2f}", flush=True)


def import_seconds() -> float:
    program = ("import numpy, time; start = time.perf_counter(); import pixsort; "
               "print(time.perf_counter() - start)")
    return statistics.median(float(subprocess.check_output([sys.executable, "-Ic", program]))
                             for _ in range(9))


def main(budget: float) -> None:
    print(f"{'':36} {'library ms':>10} {'call ms':>10} {'ratio':>6}")
    for side in (32, 128, 1024):
        image = Image.open(SAMPLE).resize((side, side))
        pixels = np.asarray(image)
        compare(f"{side}x{side} uint8", budget, pixsort.sort, pixels)
        compare(f"{side}x{side} PIL", budget, pixsort.sort, image)
        compare(f"{side}x{side} float32", budget, pixsort.sort, pixels / np.float32(255))
        compare(f"{side}x{side} uint8, streaks", budget, pixsort.sort, pixels, streak="rows")
        compare(f"{side}x{side} PIL, streaks", budget, pixsort.sort, image, streak="rows")
    random = np.random.default_rng(0)
    for items, channels in ((100, 8), (1000, 64), (10000, 512)):
        table = random.normal(size=(items, 8)) @ random.normal(size=(8, channels))
        compare(f"{items} items of {channels} float32", budget, pixsort.layout,
                table.astype(np.float32), metric="cosine")
    print(f"import, beyond NumPy's: {import_seconds() * 1e3:.1f} ms")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 3)
