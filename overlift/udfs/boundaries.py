"""Group-sequential bounds, for SQL."""

from functools import cache

import numpy as np
import pyarrow as pa

from overlift.udfs import Column, as_lists, udf


@udf(["varchar", "double", "double", "integer", "double[]"], "double[]")
def sequential_bounds(family: Column, parameter: Column, alpha: Column, sided: Column, fractions: Column) -> pa.Array:
    """The bound on z at each information fraction; NULL for NULL fractions."""
    import pyarrow.compute as pc

    from overlift.stats.boundaries import bounds

    remembered = cache(bounds)
    columns = (column.to_pylist() for column in (family, parameter, alpha, sided, fractions))
    rows = [remembered(*rule, tuple(looks)) if looks else np.empty(0) for *rule, looks in zip(*columns, strict=True)]
    lists = as_lists(np.concatenate(rows), np.array([len(row) for row in rows]))
    return pc.if_else(fractions.is_valid(), lists, pa.nulls(len(lists), lists.type))
