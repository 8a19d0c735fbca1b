"""Finds whether rows must be grouped into units. Where each has an id of its own, that costly step is saved."""

import numpy as np

from overlift.engine.database import Database
from overlift.inputs import queries

SLICE_ROWS = 2**24  # Their hashes take 128 MB.
HEAD_ROWS = 50_000  # Events nearly always show a repeat among these.
MOST_SLICES = 16  # Each is a scan. Past this, grouping costs less than finding out.


def has_repeated_ids(database: Database, rows: int) -> bool:
    """False only if every row is surely a unit. True is always safe, so hashes that collide do no harm."""
    slices = -(-rows // SLICE_ROWS)
    selects = (queries.render("evidence/id_hashes", slices=slices, slice=at, rows=None) for at in range(slices))
    if rows > HEAD_ROWS and _repeats(database, queries.render("evidence/id_hashes", slices=1, slice=0, rows=HEAD_ROWS)):
        return True
    return slices > MOST_SLICES or any(_repeats(database, select) for select in selects)


def _repeats(database: Database, select: str) -> bool:
    """NumPy sorts integers in a sixth of the time, and a quarter of the memory, that `count(distinct)` takes."""
    gathered = bytearray()
    for batch in database.connection.sql(select).to_arrow_reader(2**17):
        gathered += np.from_dlpack(batch[0]).data
    ids = np.frombuffer(gathered, np.uint64)
    ids.sort()
    return bool((ids[1:] == ids[:-1]).any())
