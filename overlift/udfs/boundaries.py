"""Group-sequential bounds, for SQL."""

from functools import cache

import pyarrow as pa

from overlift.udfs import udf


@udf(["varchar", "double", "double", "integer", "double[]"], "double[]")
def sequential_bounds(
    family: pa.ChunkedArray,
    parameter: pa.ChunkedArray,
    alpha: pa.ChunkedArray,
    sided: pa.ChunkedArray,
    fractions: pa.ChunkedArray,
) -> pa.Array:
    """The bound on z at each information fraction; NULL for NULL fractions."""
    from overlift.stats.boundaries import bounds

    remembered = cache(bounds)
    columns = (column.to_pylist() for column in (family, parameter, alpha, sided, fractions))
    return pa.array(
        [
            None if looks is None else remembered(*rule, tuple(looks))
            for *rule, looks in zip(*columns, strict=True)
        ],
        pa.list_(pa.float64()),
    )
