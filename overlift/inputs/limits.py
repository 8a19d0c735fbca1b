"""How much input is too much. Each limit is far above real use; docs/files.md lists them."""

ARMS = 500
LOOKS = 5_000
SEGMENTS = 1_000
METRICS = 500
COLUMNS = 5_000
ROW_BYTES = 2**20
UNITS = 1e12
MAGNITUDE = 1e60  # The cube of a value, and the square of a variance, must still be finite.
MOMENT = 1e220  # An aggregate holds the cubes of sums of such values.
