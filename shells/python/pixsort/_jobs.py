"""Recipes, devices and jobs: the library's objects, and the steps that every function takes."""

from __future__ import annotations

import copy
import ctypes
import os
from ctypes import byref, c_double, c_size_t, c_void_p
from itertools import compress
from typing import Any, Callable, Mapping, Optional, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._library import Array, call, library
from ._options import ARRAY, FOR_STREAKS, KEYWORDS, TABLE, refusal
from ._pictures import Picture, read_picture, samples_of
from ._tables import Table, is_instance, read_table, table_array

Progress = Optional[Callable[[int, int], object]]
MASKS = ("mask", "shape", "fade", "break_at")


def _is_map(guide: Any) -> bool:
    """A sheet's guide is a picture, or a table of two columns."""
    return not is_instance(guide, "PIL.Image", "Image") and np.shape(guide)[1:] == (2,)


class Recipe:
    def __init__(self, function: str, options: Mapping[str, object]) -> None:
        self.handle = c.RecipeHandle()
        self.arrays: dict[str, Array] = {}  # which the library's recipe points to
        self.pictures: dict[str, Picture] = {}
        self.tables: dict[str, Table] = {}
        call(library.pixsort_recipe_create, None, byref(self.handle))
        has_numbers = function == "layout" or options.get("features") is not None
        for name, value in options.items():
            if name not in KEYWORDS[function]:
                raise refusal(function, name)
            keyword = TABLE[name]
            if value is None:
                continue
            if keyword.type != ARRAY or (keyword.words and isinstance(value, str)):
                self.set(name, keyword.spell(value))
                if library.pixsort_recipe_names_array(self.handle, keyword.name):
                    raise TypeError(f"{name}: pixsort reads no files; open {value!r} first")
                continue
            is_table = (has_numbers and name in ("features", "guide", "target")
                        or (function, name) == ("sheet", "guide") and _is_map(value))
            try:
                if is_table:
                    self.tables[name] = read_table(value)
                    array = table_array(self.tables[name].numbers)
                else:
                    self.pictures[name] = read_picture(value, is_mask=name in MASKS)
                    array = self.pictures[name].array
            except (TypeError, ValueError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"{name}: {error}") from None
            self._set_array(name, array)

    def _set_array(self, name: str, array: Array) -> None:
        self.arrays[name] = array
        call(library.pixsort_recipe_set_array, self.handle, TABLE[name].name, byref(array))

    def job_for(self, picture: Picture) -> Job:
        for name, given in self.pictures.items():
            self._set_array(name, given.beside(picture))
        return Job(self, [picture.array])

    def set(self, name: str, text: str | None) -> None:
        value = None if text is None else text.replace("\0", "\\0").encode(errors="replace")
        call(library.pixsort_recipe_set, self.handle, TABLE[name].name, value)

    def get(self, name: str) -> bytes | None:
        text: bytes | None = library.pixsort_recipe_get(self.handle, TABLE[name].name)
        return text

    def changed(self, **texts: str | None) -> Recipe:
        other = copy.copy(self)
        other.handle = c.RecipeHandle()
        call(library.pixsort_recipe_create, self.handle, byref(other.handle))
        for name, text in texts.items():
            other.set(name, text)
        return other

    def at(self, frame: int, frames: int) -> Recipe:
        moment = copy.copy(self)
        moment.handle = c.RecipeHandle()
        call(library.pixsort_recipe_at, self.handle, frame, frames, byref(moment.handle))
        return moment


class Context:
    def __init__(self, settings: c.Settings) -> None:
        self.handle = c.ContextHandle()
        self.notes = ctypes.create_string_buffer(c.NOTES_BYTES)
        settings.log = c.address(library.bridge_note_notice)
        settings.user = ctypes.addressof(self.notes)
        call(library.pixsort_open, byref(settings), byref(self.handle))

    def tell(self) -> None:
        lines, self.notes.value = self.notes.value.splitlines(), b""
        for line in lines:
            c.warn(c.in_python(line))


class Devices:
    """The contexts that no thread is using, by their settings.

    A list's pop and append are atomic, so there is no lock for a fork to catch held.
    """

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.idle: dict[bytes, list[Context]] = {}
        self.forgone = 0.0  # the seconds that a GPU would have saved so far

    def repays_gpu(self, saving: float) -> bool:
        """Earlier calls count, so that a long series of them loses no more than one start."""
        self.forgone += max(saving, 0)
        return saving > 0 and self.forgone > c.GPU_START_SECONDS

    def use(self, settings: c.Settings, work: Callable[[c_void_p], None]) -> None:
        idle = self.idle.setdefault(bytes(settings), [])
        try:
            context = idle.pop()
        except IndexError:
            context = None
        context = context or Context(c.Settings.from_buffer_copy(settings))
        try:
            context.tell()
            work(context.handle)
            context.tell()
        except RuntimeError:  # the device may be lost
            idle = []
            raise
        finally:
            idle.append(context)


_devices = Devices()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_devices.forget)

_ANY = c.Settings(ctypes.sizeof(c.Settings))
_BUILTIN = c.Settings(ctypes.sizeof(c.Settings), device=c.DEVICE_BUILTIN)


class Job:
    def __init__(self, recipe: Recipe, inputs: Sequence[Array]) -> None:
        self.recipe, self.inputs = recipe, inputs
        self.handle = c.JobHandle()
        self.origins: c_void_p | None = None  # until it has run
        call(library.pixsort_job_make, recipe.handle,
             (c_void_p * len(inputs))(*map(ctypes.addressof, inputs)), c_size_t(len(inputs)),
             byref(self.handle))
        self.facts = library.pixsort_job_facts(self.handle).contents

    def run(self, progress: Progress) -> Job:
        if progress is not None and not callable(progress):
            raise TypeError("progress must be a function of the passes so far and in all")
        if self.facts.warning:
            c.warn("guide: " + c.in_python(self.facts.warning))
        if self.facts.marked and self.recipe.get("missing") in (None, b"auto"):
            marks = " or ".join(f"{mark:g}" for mark in self.facts.marks[:self.facts.mark_count])
            c.warn(f"{self.facts.marked} values of {marks} are taken as missing; if they are real, "
                   'add missing="none"')
        self.indices = np.empty(self.facts.columns * self.facts.rows, np.uint32)
        self.origins = c_void_p(self.indices.ctypes.data)
        self.result = c.Result(ctypes.sizeof(c.Result))
        callback = None if progress is None else ctypes.py_object(progress)
        self._on_device(lambda context: call(c.bridge_run, callback, self.handle, context,
                                             self.origins, byref(self.result)))
        if progress is not None:
            progress(*[library.pixsort_job_passes(self.handle)] * 2)
        library.pixsort_job_trim(self.handle)
        return self

    def warn_of_units(self, table: Table) -> None:
        if self.recipe.get("scale_columns"):
            return
        is_wide = ctypes.create_string_buffer(len(table.names))
        call(library.pixsort_job_find_wide_columns, self.handle, table.widths,
             c_size_t(len(table.names)), is_wide)
        names = list(compress(table.names, is_wide.raw))
        if names:
            c.warn("these columns hold nearly all the variance, and so decide the layout: "
                   f'{names}; if that is only a matter of units, add scale_columns="standard"')

    def _makes_no_passes(self) -> bool:
        return self.recipe.get("iters") == b"0"

    def _on_device(self, work: Callable[[c_void_p | None], None]) -> None:
        if self.facts.kinds & FOR_STREAKS or self._makes_no_passes():
            return work(None)
        settings = c.Settings.from_buffer_copy(_ANY)
        library.pixsort_recipe_settings(self.recipe.handle, byref(settings))
        if bytes(settings) != bytes(_ANY):
            return _devices.use(settings, work)
        saving = c_double()
        call(library.pixsort_recipe_gpu_saving, self.recipe.handle,
             byref(self.inputs[0]) if self.inputs else None, c_size_t(len(self.inputs)),
             byref(saving))
        if _devices.repays_gpu(saving.value):
            try:
                return _devices.use(_ANY, work)
            except c.DeviceFull as error:
                c.warn(f"passing over a device: {error}")
        _devices.use(_BUILTIN, work)

    def explain(self, ignores_blank: bool = False) -> bool:
        """Warns if the run moved nothing, and tells whether it did so."""
        why = ctypes.create_string_buffer(c.REASON_BYTES)
        change = library.pixsort_job_explain(self.handle, self.origins, byref(self.result), None,
                                             why)
        if not change or (ignores_blank and change != c.UNCHANGED) or self._makes_no_passes():
            return False
        c.warn("the sort moved nothing: " + c.in_python(why.value))
        return True

    def draw(self, flags: int = 0) -> Array:
        drawn = c.ArrayHandle()
        call(library.pixsort_job_draw_as, self.handle, self.origins, flags, byref(drawn))
        return c.array_at(drawn)

    def draw_indices(self, flags: int = 0) -> NDArray[np.int32]:
        return samples_of(self.draw(flags))[..., 0].view(np.int32)

    def draw_like(self, picture: Picture) -> Any:
        if picture.originals is None:
            return picture.restore(self.draw())
        return picture.gather(self.draw_indices(c.DRAW_ORDER))
