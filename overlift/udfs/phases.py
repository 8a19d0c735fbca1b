"""Change points, for SQL."""

import numpy as np
import pyarrow as pa

from overlift.udfs import Column, udf


@udf(["double[][]", "double"], "integer[]")
def find_phases(series: Column, levels: Column) -> pa.Array:
    """The phase of each period in a series: a list of periods, each a list of counts."""
    from overlift.stats.phases import phases

    found = [
        list(phases(np.array(counts), level)) if counts else []
        for counts, level in zip(series.to_pylist(), levels.to_pylist(), strict=True)
    ]
    return pa.array(found, pa.list_(pa.int32()))
