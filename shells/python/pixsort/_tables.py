"""The caller's arrays, tensors and data frames, as the library's arrays of numbers."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import (MAX_CELLS, MAX_CHANNELS, MAX_ITEMS, MAX_SIDE, NUMBERS, SAMPLE_TYPES, Array,
                       warn)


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


def _frame_numbers(frame: Any) -> NDArray[Any]:
    if all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in set(frame.dtypes)):
        return np.asarray(frame.to_numpy())
    columns = [(name, _column_numbers(column)) for name, column in frame.items()]
    kept = [numbers for _, numbers in columns if numbers is not None]
    left_out = [name for name, numbers in columns if numbers is None]
    if not kept:
        raise ValueError(f"none of the columns holds numbers: {left_out}")
    if left_out:
        warn(f"these columns hold no numbers, and are left out: {left_out}")
    return np.column_stack(kept)


def read_numbers(value: Any) -> NDArray[Any]:
    """(items, channels), or (height, width, channels) for a grid, by the rules for a .npy file."""
    if is_instance(value, "pandas", "Series"):
        value = value.to_frame()
    array = _frame_numbers(value) if is_instance(value, "pandas", "DataFrame") else as_numpy(value)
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
