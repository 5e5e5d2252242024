"""pixsort.h and bridge.c, as ctypes sees them."""

from __future__ import annotations

import ctypes
import re
import sys
import threading
import warnings
from ctypes import (POINTER, Structure, c_char, c_char_p, c_double, c_size_t, c_ssize_t,
                    c_uint32, c_uint64, c_void_p)
from functools import partial
from importlib.util import find_spec
from queue import SimpleQueue
from types import FrameType, MethodType
from typing import Any

INVALID, NO_MEMORY, TOO_LARGE = 2, 3, 7
NUMBERS = 1
DEVICE_BUILTIN = 4
DRAW_UNSCALED, DRAW_ORDER = 1, 4
UNCHANGED = 1
MAX_SIDE, MAX_CELLS, MAX_ITEMS, MAX_CHANNELS = 65535, 1 << 27, 1 << 24, 1 << 16
REASON_BYTES, NOTES_BYTES = 320, 8192
GPU_START_SECONDS = 0.25
SAMPLE_TYPES = "u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8".split()


class Notice(UserWarning):
    """What the command would say on stderr, such as why a sort moved nothing."""

    __module__ = "pixsort"


class DeviceFull(MemoryError):
    """The sort is too large for the device's memory."""


def _words(names: str) -> list[tuple[str, Any]]:
    return [(name, c_uint32) for name in names.split()]


class Error(Structure):
    _fields_ = [("status", c_uint32), ("message", c_char * 1024)]


class Array(Structure):
    _fields_ = [("size", c_size_t), ("samples", c_void_p), ("row_stride", c_ssize_t),
                ("movable", c_void_p),
                *_words("width height sample_type channels content item_count"),
                ("items", c_void_p), ("left_out", c_void_p), ("palette", c_void_p),
                ("clear_colour", c_void_p), *_words("palette_size bits order is_big_endian")]

    def __init__(self, *owners: object, **fields: int) -> None:
        """`owners` hold the memory that the fields point to."""
        super().__init__(size=ctypes.sizeof(Array), **fields)
        self.owners = owners


class Option(Structure):
    _fields_ = [("name", c_char_p), ("help", c_char_p), ("words", c_char_p),
                ("placeholder", c_char_p), ("default_value", c_char_p), ("least", c_double),
                ("most", c_double), *_words("type role applies_to group"), ("letter", c_char),
                ("takes_ramp", c_uint32)]


class Settings(Structure):
    _fields_ = [("size", c_size_t), ("log", c_void_p), ("user", c_void_p),
                *_words("device device_index subgroups tile build reserved")]


class Facts(Structure):
    _fields_ = [*_words("width height columns rows kinds"), ("warning", c_char_p),
                ("mark_count", c_uint32), ("marks", c_double * 4), ("marked", c_uint64)]


class Result(Structure):
    _fields_ = [("size", c_size_t), ("passes", c_uint64), ("swaps", c_uint64),
                ("seconds", c_double), *_words("outcome reserved")]


def _locate() -> str:
    spec = find_spec("pixsort._native")
    if not spec or not spec.origin:
        raise ImportError("this is pixsort's source, which has no library; install it with pip")
    return spec.origin


# Calls release the GIL. With no argtypes they are quicker, and each argument must be None, bytes, a
# ctypes object or a C int.
library = ctypes.CDLL(_locate())
library.pixsort_version.restype = c_char_p
library.pixsort_recipe_get.restype = c_char_p
library.pixsort_recipe_find_ramp.restype = c_char_p
library.pixsort_option_at.restype = POINTER(Option)
library.pixsort_job_facts.restype = POINTER(Facts)
VERSION: str = library.pixsort_version().decode()


def address(function: Any) -> int | None:
    return ctypes.cast(function, c_void_p).value


_interpreter = (c_void_p * 5)(*(address(ctypes.pythonapi[name]) for name in (
    "PyEval_SaveThread", "PyEval_RestoreThread", "PyErr_CheckSignals", "PyObject_CallFunction",
    "Py_DecRef")))

# A PyDLL's call starts with the GIL, and raises any exception that it leaves set.
bridge_run = partial(ctypes.PyDLL(_locate()).bridge_run, _interpreter)


def _freed_by(free: Any) -> Any:
    """A __del__ that runs no Python code, in which a KeyboardInterrupt would be dropped."""
    free.restype = None
    return property(partial(MethodType, free))


# The library writes straight into these, so no exception can come between making and owning.

class RecipeHandle(c_void_p):
    __del__ = _freed_by(library.pixsort_recipe_free)


class ContextHandle(c_void_p):
    __del__ = _freed_by(library.pixsort_close)


class JobHandle(c_void_p):
    __del__ = _freed_by(library.pixsort_job_free)


class TravelHandle(c_void_p):
    __del__ = _freed_by(library.pixsort_travel_free)


class ArrayHandle(c_void_p):
    __del__ = _freed_by(library.pixsort_array_free)


def array_at(pointer: c_void_p) -> Array:
    array = Array.from_address(pointer.value or 0)
    array.owners = (pointer,)
    return array


def in_python(message: bytes) -> str:
    """Respells the flags in one of the library's messages as keywords."""
    return re.sub(r"(?<![\w'-])--([a-z]+(?:-[a-z]+)*)", lambda flag: flag[1].replace("-", "_"),
                  message.decode(errors="replace"))


def call(function: Any, *arguments: object) -> None:
    """Calls a function whose last parameter is a pixsort_error, and raises that."""
    error = Error()
    status = function(*arguments, ctypes.byref(error))
    if status:
        kinds = {INVALID: ValueError, NO_MEMORY: MemoryError, TOO_LARGE: DeviceFull}
        raise kinds.get(status, RuntimeError)(in_python(error.message))


def call_aside(function: Any, *arguments: object) -> None:
    """For a long call that cannot be cancelled. Ctrl-C ends the wait, and the call ends unheard."""
    outcomes: SimpleQueue[Exception | None] = SimpleQueue()

    def work() -> None:
        try:
            call(function, *arguments)
            outcomes.put(None)
        except Exception as error:
            outcomes.put(error)

    threading.Thread(target=work, daemon=True).start()
    outcome = outcomes.get()
    if outcome:
        raise outcome


def warn(message: str) -> None:
    """The warning names the line that called the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Notice, stacklevel=level)
