"""The caller's arrays, tensors and data frames, as the library's arrays of numbers."""

from __future__ import annotations

import sys
from ctypes import byref, c_char_p, c_size_t, c_uint32, create_string_buffer
from itertools import compress
from typing import Any, NamedTuple, Sequence

import numpy as np
from numpy.typing import NDArray

from ._library import (MAX_CELLS, MAX_CHANNELS, MAX_ITEMS, MAX_SIDE, NUMBERS, SAMPLE_TYPES, Array,
                       call, library, warn)


class Table(NamedTuple):
    """`numbers` is (items, channels), or (height, width, channels) for a grid."""

    numbers: NDArray[Any]
    names: Sequence[object]  # of the columns, each of which has one channel or a list of them
    widths: Any = None  # a C array of those counts, or None for one each


def is_instance(value: object, module: str, kind: str) -> bool:
    """A package that nobody has imported can have made no value, so none is imported here."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def as_numpy(value: Any) -> NDArray[Any]:
    if is_instance(value, "torch", "Tensor"):
        # NumPy has no bfloat16, and a float32 holds one exactly.
        value = (value.float() if str(value.dtype) == "torch.bfloat16" else value).detach().numpy()
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        kind = f"an array of {array.dtype}" if array.ndim else f"a {type(value).__name__}"
        raise TypeError(f"this is {kind}, where real numbers are wanted")
    if is_instance(value, "numpy.ma", "MaskedArray") and value.mask.any():
        return np.where(value.mask, np.nan, array)
    return array


def check_size(shape: tuple[int, ...], most: int) -> None:
    """It comes before any copy: a broadcast array may be far larger than memory."""
    if not 0 < min(shape) <= max(shape) <= MAX_SIDE or shape[0] * shape[1] > most:
        raise ValueError(f"{shape[1]}x{shape[0]} is outside the limits: 1 to {MAX_SIDE} a side, "
                         f"and {most} in all")


def packed_rows(array: NDArray[Any]) -> NDArray[Any]:
    """The library takes rows that lie any distance apart, but each must be in one piece."""
    row = array[0]
    if row.flags.c_contiguous and (len(array) == 1 or abs(array.strides[0]) >= row.nbytes):
        return array
    return np.ascontiguousarray(array)


def describe(rows: NDArray[Any], *owners: object, **fields: int) -> Array:
    rows = packed_rows(rows)
    return Array(rows, *owners, samples=rows.ctypes.data, channels=rows.shape[-1],
                 row_stride=rows.strides[0] if len(rows) > 1 else 0,
                 sample_type=SAMPLE_TYPES.index(rows.dtype.str[1:]), **fields)


def _read_array(array: NDArray[Any]) -> NDArray[Any]:
    """By the rules for a .npy file."""
    while array.ndim > 2 and len(array) == 1:
        array = array[0]
    if not array.ndim or not array.size:
        raise ValueError(f"a table needs items and channels, and this has the shape {array.shape}")
    is_grid = array.ndim == 3 and array.shape[1] != 1
    items = array.shape[0] * array.shape[1] if is_grid else len(array)
    if items > MAX_ITEMS or array.size // items > MAX_CHANNELS:
        raise ValueError(f"the shape {array.shape} is past the limits: {MAX_ITEMS} items, of "
                         f"{MAX_CHANNELS} channels")
    if not is_grid:
        array = array.reshape(items, -1)
    if array.dtype.kind == "b":
        return array.astype(np.uint8)
    if array.itemsize > 8 or not array.dtype.isnative:
        return array.astype(f"{array.dtype.kind}{min(array.itemsize, 8)}", order="C")
    return array


def _column_numbers(column: Any) -> NDArray[Any] | None:
    """None for text, categories and dates."""
    if column.dtype.kind in "biuf":
        return np.asarray(column.to_numpy(np.float64, na_value=np.nan))
    if column.dtype.kind != "O" or column.dtype.name == "category":
        return None
    is_present = column.notna().to_numpy()
    cells = column[is_present].tolist()
    if not cells or not all(hasattr(cell, "__float__") or isinstance(cell, (list, tuple))
                            for cell in cells):
        return None
    try:
        present = np.array(cells, np.float64).reshape(len(cells), -1)
    except (TypeError, ValueError):  # lists of words, or of several lengths
        return None
    numbers = np.full((len(column), present.shape[1]), np.nan)
    numbers[is_present] = present
    return numbers


def _frame_numbers(frame: Any) -> tuple[NDArray[Any], list[int]]:
    """With the count of channels that each column gives."""
    if all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in set(frame.dtypes)):
        return np.ascontiguousarray(frame.to_numpy()), [1] * frame.shape[1]
    columns = [_column_numbers(column) for _, column in frame.items()]
    if all(numbers is None for numbers in columns):
        raise ValueError(f"none of the columns holds numbers: {list(frame.columns)}")
    return (np.column_stack([numbers for numbers in columns if numbers is not None]),
            [0 if numbers is None else numbers[:1].size for numbers in columns])


def _read_frame(frame: Any) -> Table:
    """By the rules for the columns of a CSV."""
    numbers, counts = _frame_numbers(frame)
    numbers, names = _read_array(numbers), frame.columns.tolist()
    widths, found = (c_uint32 * len(names))(*counts), create_string_buffer(len(names))
    headings = (c_char_p * len(names))(*(str(name).encode(errors="replace") for name in names))
    call(library.pixsort_find_id_columns, byref(table_array(numbers)), widths, headings,
         c_size_t(len(names)), found)
    is_id = np.frombuffer(found.raw, bool)
    ids = list(compress(names, is_id))
    texts = [name for name, count in zip(names, counts) if not count]
    if ids:
        numbers = numbers.compress(~is_id.repeat(counts), axis=1)
        np.asarray(widths)[is_id] = 0
        message = (f"these columns are taken for IDs or counters, and are left out: {ids}; to "
                   "sort by them, pass an array")
        if not numbers.size:
            raise ValueError(message)
        warn(message)
    if texts:
        warn(f"these columns hold no numbers, and are left out: {texts}")
    return Table(numbers, names, widths)


def read_table(value: Any) -> Table:
    if is_instance(value, "pandas", "Series"):
        value = value.to_frame()
    if is_instance(value, "pandas", "DataFrame"):
        return _read_frame(value)
    numbers = _read_array(as_numpy(value))
    return Table(numbers, range(numbers.shape[-1]))


def table_array(numbers: NDArray[Any]) -> Array:
    if numbers.ndim == 3:
        return describe(numbers, content=NUMBERS, height=numbers.shape[0], width=numbers.shape[1])
    return describe(numbers, content=NUMBERS, item_count=len(numbers))


def read_grid(value: object, count: int) -> NDArray[np.int32]:
    """A layout of `count` items."""
    grid = as_numpy(value)
    if grid.ndim != 2 or grid.dtype.kind not in "iu":
        raise ValueError(f"a grid is a 2-D array of integers, and this is {grid.ndim}-D, of "
                         f"{grid.dtype}")
    check_size(grid.shape, MAX_CELLS)
    if grid.min() < -1 or grid.max() >= count:
        raise ValueError(f"the grid holds {grid.min()} to {grid.max()}, and there are {count} "
                         "items; number them from 0, with -1 where a cell is empty")
    return np.ascontiguousarray(grid, np.int32)


def laid_array(numbers: NDArray[Any], grid: NDArray[np.int32],
               movable: NDArray[np.uint8] | None = None) -> Array:
    """A table whose items have their cells."""
    rows = numbers.reshape(-1, numbers.shape[-1])
    return describe(rows, grid, movable, content=NUMBERS, item_count=len(rows),
                    height=grid.shape[0], width=grid.shape[1], items=grid.ctypes.data,
                    movable=0 if movable is None else movable.ctypes.data)
