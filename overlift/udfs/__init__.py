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

_declared: dict[str, tuple[Callable[..., Any], list[str], str]] = {}


def udf(arguments: list[str], returns: str) -> Callable[[Function], Function]:
    """Declare a function of Arrow columns, with its SQL types. It sees NULLs, and may return them."""

    def declare(function: Function) -> Function:
        _declared[function.__name__] = function, arguments, returns
        return function

    return declare


def register(connection: duckdb.DuckDBPyConnection) -> None:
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


def values(column: pa.ChunkedArray) -> NDArray[Any]:
    """A column as a NumPy array; NULL becomes NaN."""
    return np.asarray(column.to_numpy())


def ragged(column: pa.ChunkedArray) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """A column of lists as all their items end to end, and each list's length."""
    lists = column.combine_chunks()
    items = lists.flatten().to_numpy(zero_copy_only=False)
    return items, np.diff(lists.offsets.to_numpy()).astype(np.int64)


def nullable(numbers: NDArray[Any]) -> pa.Array:
    """An Arrow column in which NaN is NULL, because DuckDB ranks NaN above every number."""
    return pa.array(numbers, mask=np.isnan(numbers))


def as_lists(items: Any, lengths: NDArray[np.int64]) -> pa.ListArray:
    """The reverse of `ragged`."""
    return pa.ListArray.from_arrays(np.r_[0, np.cumsum(lengths)].astype(np.int32), items)
