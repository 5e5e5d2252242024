"""The package's functions. write_stubs.py copies their signatures, with `options` spelt out."""

from __future__ import annotations

import ctypes
import inspect
import operator
from ctypes import byref, c_double, c_void_p
from typing import (Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Optional, Protocol,
                    Sequence, Sized, SupportsIndex, TypeVar, Union, overload)

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._jobs import Job, Recipe
from ._library import Array, call, library
from ._options import KEYWORDS, help_for
from ._pictures import Matcher, Picture, copy_of, read_picture, samples_of
from ._tables import laid_array, read_grid, read_table, table_array


class _Array(Protocol):
    def __array__(self) -> Any: ...


class _Image(Protocol):
    def getbands(self) -> Any: ...


_Data = Union[_Array, _Image, Sequence[Sequence[Any]], Sequence[float], Sequence[_Array]]
_Kind = TypeVar("_Kind", bound=Union[_Array, _Image])
_Progress = Optional[Callable[[int, int], object]]


class Score(NamedTuple):
    """The mean distance between neighbours, where less is smoother, and DPQ16, where 1 is best."""

    distance: float
    dpq: float


def _sorted(job: Job, progress: _Progress) -> Job:
    job.run(progress).explain()
    return job


@overload
def sort(picture: _Kind, *, progress: _Progress = None, **options: object) -> _Kind: ...


@overload
def sort(picture: Sequence[Sequence[Any]] | None = None, *, progress: _Progress = None,
         **options: object) -> NDArray[Any]: ...


def sort(picture: object = None, *, progress: _Progress = None, **options: object) -> Any:
    """Sorts a PIL image, an array or a tensor, and gives a new one of the same kind.

    An array is (height, width), with up to four channels last or first. With `allrgb` there is no
    picture, and the result is an array.
    """
    recipe = Recipe("sort", options)
    if picture is None:
        return samples_of(_sorted(Job(recipe, []), progress).draw())
    read = read_picture(picture)
    return _sorted(recipe.job_for(read), progress).draw_like(read)


def permutation(picture: _Data | None = None, *, progress: _Progress = None,
                **options: object) -> NDArray[np.int32]:
    """Where each pixel of sort()'s result comes from: its index in the picture, in row order.

    The array has the result's height and width, and -1 where a shape leaves a cell empty.
    """
    recipe = Recipe("permutation", options)
    if picture is None:
        return _sorted(Job(recipe, []), progress).draw_indices(c.DRAW_ORDER)
    read = read_picture(picture)
    return read.as_stored(_sorted(recipe.job_for(read), progress).draw_indices(c.DRAW_ORDER))


def sort_clip(frames: Iterable[_Kind], *, count: int | None = None, progress: _Progress = None,
              **options: object) -> Iterator[_Kind]:
    """Sorts each frame from the result of the one before, so that the clip does not flicker.

    It takes a frame only when its result is asked for. `progress` starts anew with each.
    A number may be a ramp, such as "0..90". It runs over `count` frames, or else over len(frames).
    """
    recipe = Recipe("sort_clip", options)
    recipe.set("sequence", "yes")
    call(library.pixsort_recipe_begin_clip, recipe.handle)
    call(library.pixsort_recipe_check, recipe.handle, None)
    if library.pixsort_recipe_find_ramp(recipe.handle):
        count = operator.length_hint(frames) if count is None else operator.index(count)
        if not 0 < count < 1 << 32:
            raise ValueError("a ramp needs the clip's length; give count, from 1, or a list")
    return _follow(recipe, iter(frames), count or 1, progress)


def _follow(recipe: Recipe, frames: Iterator[object], count: int,
            progress: _Progress) -> Iterator[Any]:
    # A ramp may well start or end with nothing to move.
    previous, has_warned = None, bool(library.pixsort_recipe_find_ramp(recipe.handle))
    for number, frame in enumerate(frames):
        picture = read_picture(frame)
        job = recipe.at(number, count).job_for(picture)
        if previous:
            sizes = [f"{each.width}x{each.height}" for each in (job.facts, previous)]
            if sizes[0] != sizes[1]:
                raise ValueError(f"frame {number} is {sizes[0]}, and those before it are "
                                 f"{sizes[1]}; scale it, or sort it as another clip")
            call(library.pixsort_job_follow, job.handle, byref(previous))
        previous = job.run(progress).draw(c.DRAW_UNSCALED)
        has_warned = has_warned or job.explain(ignores_blank=True)
        yield job.draw_like(picture)


def travel(picture: _Kind, frames: int | Iterable[float] = 60, *, progress: _Progress = None,
           **options: object) -> Iterator[_Kind]:
    """Sorts a picture, and gives frames in which its pixels glide to their places.

    `frames` is a count, evenly spaced, or their times from 0 (the picture) to 1 (the result). Each
    is drawn when it is asked for. Those between the ends do not hold each pixel once.
    """
    if not isinstance(frames, Iterable):
        steps = operator.index(frames) - 1
        if steps < 1:
            raise ValueError(f"frames is {frames}; the two ends take 2")
        frames = (step / steps for step in range(steps + 1))
    recipe, read = Recipe("travel", options), read_picture(picture)
    job, way = _sorted(recipe.job_for(read), progress), c.TravelHandle()
    call(library.pixsort_travel_create, job.handle, job.origins, byref(way))
    return _glide(job, read, way, iter(frames))


def _glide(job: Job, picture: Picture, way: c_void_p, times: Iterator[float]) -> Iterator[Any]:
    matcher = None if picture.originals is None else Matcher(picture)
    for time in times:
        frame = c_void_p()
        call(library.pixsort_travel_draw, way, c_double(float(time)), byref(frame))
        if matcher is None:
            yield picture.restore(copy_of(c.array_at(frame)))
        # Originals that differ may have one colour, so the ends do not go by that.
        elif time == 1:
            yield job.draw_like(picture)
        elif time == 0 and np.array_equal(samples_of(c.array_at(frame)), picture.colours):
            yield picture.gather(np.arange(picture.colours[..., 0].size).reshape(
                picture.colours.shape[:2]))
        else:
            yield picture.gather(matcher.order_of(c.array_at(frame)))


def layout(table: _Data, *, pins: Mapping[Any, tuple[SupportsIndex, SupportsIndex]] | None = None,
           progress: _Progress = None, **options: object) -> NDArray[np.int32]:
    """Lays a table's rows out on a grid, like beside like, and gives each cell's row, or -1.

    The table is an array, a tensor or a data frame, in which NaN is a missing value. `pins` maps a
    row's number to the (row, column) of the cell that it must have. A `guide` is a table of two
    columns, and a `target` a grid of numbers. An array of three dimensions is a grid already, so
    reshape a stack of grey pictures to a row each.
    """
    recipe, read = Recipe("layout", options), read_table(table)
    job = Job(recipe, [_pinned(recipe, read.numbers, pins) if pins else table_array(read.numbers)])
    job.warn_of_units(read)
    return _sorted(job, progress).draw_indices()


def _pinned(recipe: Recipe, numbers: NDArray[Any], pins: Mapping[Any, Any]) -> Array:
    """The table as the options lay it out, with each pinned item swapped into its cell and held."""
    unsorted = recipe.changed(iters="0", effort=None, time=None, shuffle=None)
    grid = Job(unsorted, [table_array(numbers)]).draw_indices()
    cells, movable = grid.reshape(-1), np.ones(grid.size, np.uint8)
    filled = np.flatnonzero(cells >= 0)
    places, last = filled[cells[filled].argsort()], len(filled) - 1
    for key, place in pins.items():
        item, (row, column) = operator.index(key), map(operator.index, place)
        height, width = grid.shape
        if not (0 <= item < len(places) and -height <= row < height and -width <= column < width):
            raise ValueError(f"item {item} cannot be pinned at {(row, column)}: there are "
                             f"{len(places)} items, and the grid's shape is {grid.shape}")
        cell = row % height * width + column % width
        if not movable[cell]:
            raise ValueError(f"items {cells[cell]} and {item} are both pinned at {(row, column)}")
        route = [places[item], cell]
        if cells[cell] < 0:  # an empty cell never moves, so it goes to the end, and leaves no hole
            while not movable[filled[last]] or cells[filled[last]] < 0:
                last -= 1
            route += [filled[last]] if filled[last] != route[0] else []
        cells[route] = np.roll(cells[route], 1)
        for at in route:
            if cells[at] >= 0:
                places[cells[at]] = at
        movable[cell] = 0
    for name in ("columns", "shape", "fit"):
        recipe.set(name, None)
    return laid_array(numbers, grid, movable)


def _shrunk(recipe: Recipe, pictures: Iterable[object]) -> tuple[Picture, list[Array]]:
    """The first picture, and the thumbnails of all, so that few are held at their full size."""
    recipe.set("sheet", "FILE")
    call(library.pixsort_recipe_check, recipe.handle, None)
    first, smalls = None, []
    for picture in map(read_picture, pictures):
        small = c.ArrayHandle()
        call(library.pixsort_shrink, recipe.handle, byref(picture.array), byref(small))
        smalls.append(c.array_at(small))
        first = first or picture
    if not first:
        raise ValueError("there are no pictures; give at least one")
    return first, smalls


def thumbnails(pictures: Iterable[_Kind], grid: _Data, **options: object) -> _Kind:
    """Draws a grid from layout(), with each item's picture in its cell.

    The result is of the first picture's kind, in 8-bit RGB, or RGBA if any of it is transparent.
    """
    recipe = Recipe("thumbnails", options)
    first, smalls = _shrunk(recipe, pictures)
    items = read_grid(grid, len(smalls))
    smalls.append(read_picture(np.zeros((1, 1, 4), np.uint8)).array)  # which -1 finds
    job = Job(recipe.changed(iters="0", columns=str(items.shape[1])),
              [smalls[item] for item in items.flat])
    result: _Kind = first.restore_sheet(job.draw())
    return result


def sheet(pictures: Iterable[_Kind], *, progress: _Progress = None, **options: object) -> _Kind:
    """Sorts pictures onto a contact sheet, by their looks or by `features`, a table of a row each.

    With a `target` and `reuse`, it is a photomosaic. The result is of the first picture's kind, in
    8-bit RGB, or RGBA if any of it is transparent.
    """
    recipe = Recipe("sheet", options)
    if isinstance(pictures, Sized) and len(pictures):  # else the job shrinks them again, if need be
        sizes = (ctypes.c_uint32 * 2)()
        call(library.pixsort_recipe_fit_sheet, recipe.handle, ctypes.c_size_t(len(pictures)),
             sizes, sizes)
    first, smalls = _shrunk(recipe, pictures)
    job = Job(recipe, smalls)
    if "features" in recipe.tables:
        job.warn_of_units(recipe.tables["features"])
    result: _Kind = first.restore_sheet(_sorted(job, progress).draw())
    return result


def score(data: _Data, grid: _Data | None = None, *, dpq: bool = True, **options: object) -> Score:
    """How well a picture is sorted, or with `grid`, how well that lays out a table.

    DPQ takes seconds for a million cells, and is refused past 4,194,304. dpq=False leaves it NaN.
    """
    recipe = Recipe("score", options)
    if grid is None:
        array = read_picture(data).array
    else:
        numbers = read_table(data).numbers
        array = laid_array(numbers, read_grid(grid, numbers[..., 0].size))
    call(library.pixsort_recipe_check, recipe.handle, byref(array))
    distance, quality = c_double(), c_double(np.nan)
    c.call_aside(library.pixsort_score, recipe.handle, byref(array), byref(distance),
                 byref(quality) if dpq else None)
    return Score(distance.value, quality.value)


def devices() -> list[str]:
    """Each device's kind and name, in the order of the indices that `device` takes."""
    notes = ctypes.create_string_buffer(c.NOTES_BYTES)
    call(library.pixsort_list_devices, library.bridge_note_device, notes)
    return notes.value.decode(errors="replace").splitlines()


def set_threads(count: int) -> None:
    """Keeps at most this many cores busy, in the whole process. 0, the default, is all."""
    if not 0 <= operator.index(count) < 1 << 16:
        raise ValueError(f"count is {count}; it must be from 0 to 65535")
    library.pixsort_set_threads(operator.index(count))


def _document(function: Any) -> None:
    """Lists the keywords for help(), and for a notebook to complete."""
    signature = inspect.signature(function)
    *parameters, _ = signature.parameters.values()
    parameters += (inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
                   for name in KEYWORDS[function.__name__])
    function.__signature__ = signature.replace(parameters=parameters)
    function.__doc__ = f"{inspect.getdoc(function)}\n\n{help_for(function.__name__)}"


for _name in KEYWORDS:
    _document(globals()[_name])
