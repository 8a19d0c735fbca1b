"""Finds whether rows must be grouped into units. Where each has an id of its own, that costly step is saved."""

import numpy as np

from overlift.engine.database import Database
from overlift.inputs import queries

SLICE_ROWS = 2**24  # Their hashes take 128 MB.
MOST_SLICES = 16  # Each is a scan. Past this, grouping costs less than finding out.


def has_events(database: Database) -> bool:
    """False only if every row is surely a unit. True is always safe, so hashes that collide do no harm."""
    ((rows, with_id),) = queries.run(database, "id_counts")
    slices = -(-rows // SLICE_ROWS)
    if with_id < rows or slices > MOST_SLICES:
        return True
    return any(_repeats(database, queries.render("id_hashes", slices=slices, slice=at)) for at in range(slices))


def _repeats(database: Database, select: str) -> bool:
    """NumPy sorts integers in a sixth of the time, and a quarter of the memory, that `count(distinct)` takes."""
    gathered = bytearray()
    for batch in database.connection.sql(select).to_arrow_reader(2**17):
        gathered += np.from_dlpack(batch[0]).data
    ids = np.frombuffer(gathered, np.uint64)
    ids.sort()
    return bool((ids[1:] == ids[:-1]).any())
