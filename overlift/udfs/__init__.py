"""Python functions that SQL models can call. Every module here is searched for `@udf` functions."""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import FunctionNullHandling, PythonUDFType
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Column = pa.ChunkedArray

_declared: dict[str, tuple[Callable[..., Any], list[str], str]] = {}


def udf(arguments: list[str], returns: str) -> Callable[[Function], Function]:
    """Declare a function of Arrow columns, with its SQL types. It sees NULLs, and may return them."""

    def declare(function: Function) -> Function:
        _declared[function.__name__] = function, arguments, returns
        return function

    return declare


def register(connection: duckdb.DuckDBPyConnection) -> None:
    # Once it has freed one large block, glibc reuses the memory of NumPy's temporaries instead of mapping it afresh.
    np.empty(2**20)
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    for name, (function, arguments, returns) in _declared.items():
        connection.create_function(
            name,
            function,
            [connection.sqltype(argument) for argument in arguments],
            connection.sqltype(returns),
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )


# Numbers cross by DLPack, because pyarrow's own NumPy conversions first spend half a second importing pandas.
# Bits are packed by NumPy, which spares a short command the import of pyarrow.compute.


def values(column: pa.ChunkedArray | pa.Array) -> NDArray[Any]:
    """A column as a NumPy array; a NULL number becomes NaN."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_boolean(array.type):
        return _bits(array, 1)
    if not (pa.types.is_floating(array.type) or pa.types.is_integer(array.type)):
        return np.asarray(array)
    numbers = np.from_dlpack(pa.Array.from_buffers(array.type, len(array), [None, array.buffers()[1]], 0, array.offset))
    return np.where(_bits(array, 0), numbers, np.nan) if array.null_count else numbers


def _bits(array: pa.Array, buffer: int) -> NDArray[np.bool_]:
    """Arrow's buffer 0 says which items are not NULL, and buffer 1 holds them."""
    bits = np.unpackbits(np.frombuffer(array.buffers()[buffer], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def ragged(column: pa.ChunkedArray) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """A column of lists as all their items end to end, and each list's length."""
    lists = column.combine_chunks()
    offsets = values(lists.offsets).astype(np.int64)
    return values(lists.values[offsets[0] : offsets[-1]]), np.diff(offsets)


def as_column(numbers: NDArray[Any]) -> pa.Array:
    """An Arrow column in which NaN is NULL, because DuckDB ranks NaN above every number."""
    if numbers.dtype == bool:
        return pa.Array.from_buffers(pa.bool_(), len(numbers), [None, _packed(numbers)])
    is_valid = ~np.isnan(numbers)
    buffers = [None if is_valid.all() else _packed(is_valid), pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def _packed(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def as_structs(columns: dict[str, NDArray[Any]]) -> pa.StructArray:
    return pa.StructArray.from_arrays(list(map(as_column, columns.values())), list(columns))


def as_lists(items: NDArray[Any] | pa.Array, sizes: NDArray[np.int64]) -> pa.ListArray:
    """The reverse of `ragged`."""
    offsets = as_column(np.r_[0, np.cumsum(sizes)].astype(np.int32))
    return pa.ListArray.from_arrays(offsets, items if isinstance(items, pa.Array) else as_column(items))
