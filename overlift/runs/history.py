"""Lets a run read an earlier report."""

from contextlib import closing
from pathlib import Path

from overlift.engine.database import Database
from overlift.engine.results import DATABASE, open_history
from overlift.engine.templates import literal
from overlift.errors import Refusal


def attach_history(database: Database, history: Path) -> None:
    """Its tables are then in the catalog `history`, and `whole_priors` reads its priors, from whichever release."""
    with closing(open_history(history)) as results:
        if not {"priors", "metrics"} <= {name for (name,) in results.table("models").select("name").fetchall()}:
            raise Refusal(f"{history} has no prior. Build it again without --select, or with --select priors.")
    file = history if history.is_file() else history / DATABASE
    database.execute(f"attach {literal(file)} as history (type duckdb, read_only)")
    database.make_macros_for("whole_priors()")
