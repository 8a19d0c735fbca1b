"""Python functions that SQL models can call. Every module here is searched for `@udf` functions."""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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


def values(column: pa.ChunkedArray | pa.Array) -> NDArray[Any]:
    """A column as a NumPy array; a NULL number becomes NaN."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_boolean(array.type):
        return np.from_dlpack(array.cast(pa.uint8())).view(bool)
    if not (pa.types.is_floating(array.type) or pa.types.is_integer(array.type)):
        return np.asarray(array)
    if array.null_count:
        array = pc.coalesce(array, pa.Array.from_dlpack(np.full(len(array), np.nan)))
    return np.from_dlpack(array)


def ragged(column: pa.ChunkedArray) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """A column of lists as all their items end to end, and each list's length."""
    lists = column.combine_chunks()
    return values(lists.flatten()), np.diff(values(lists.offsets)).astype(np.int64)


def as_column(numbers: NDArray[Any]) -> pa.Array:
    """An Arrow column in which NaN is NULL, because DuckDB ranks NaN above every number."""
    if numbers.dtype == bool:
        return as_column(numbers.view(np.uint8)).cast(pa.bool_())
    # NumPy calls a single number contiguous whatever its stride, and Arrow does not.
    column = pa.Array.from_dlpack(np.ravel(numbers) if len(numbers) > 1 else np.array(numbers))
    if numbers.dtype.kind != "f" or not np.isnan(numbers).any():
        return column
    is_valid = pc.equal(column, column).buffers()[1]
    return pa.Array.from_buffers(column.type, len(column), [is_valid, column.buffers()[1]])


def as_structs(columns: dict[str, NDArray[Any]]) -> pa.StructArray:
    return pa.StructArray.from_arrays(list(map(as_column, columns.values())), list(columns))


def as_lists(items: NDArray[Any] | pa.Array, sizes: NDArray[np.int64]) -> pa.ListArray:
    """The reverse of `ragged`."""
    offsets = as_column(np.r_[0, np.cumsum(sizes)].astype(np.int32))
    return pa.ListArray.from_arrays(offsets, items if isinstance(items, pa.Array) else as_column(items))
