"""The file that an aggregate goes to: written aside, and swapped in only over an earlier aggregate."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

import overlift
from overlift.engine.templates import identifier, literal
from overlift.errors import Refusal
from overlift.inputs import aggregates

SUFFIXES = (".csv", ".parquet")
KEYS = ("experiment", "metric", "arm", "time", "segment")


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """Yields a path in a scratch folder beside `out`, which takes its place if all goes well."""
    if out.suffix.lower() not in SUFFIXES:
        raise Refusal(f"--out must end in {' or '.join(SUFFIXES)}.")
    try:
        _check_free(out)
        out.parent.mkdir(parents=True, exist_ok=True)
        # The name is fixed, so that the next run clears whatever a killed one spilled.
        folder = out.with_name(f".overlift-{out.name}")
        folder.mkdir(exist_ok=True)
        with FileLock(folder / "lock", blocking=False):
            try:
                shutil.rmtree(folder / "work", ignore_errors=True)
                (folder / "work").mkdir()
                draft = folder / "work" / f"aggregate{out.suffix.lower()}"
                yield draft
                _check_free(out)
                draft.replace(out)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except Timeout as error:
        raise Refusal(f"Another run is writing {out}. Wait, or use another --out.") from error
    except OSError as error:
        raise Refusal(f"{out} can't be written: {error.strerror or error}.") from error


def write(rows: duckdb.DuckDBPyRelation, draft: Path) -> None:
    keys = ", ".join(identifier(key) for key in KEYS if key in rows.columns)
    signed = rows.select(f"*, {literal(overlift.__version__)} as {identifier(aggregates.SIGNATURE)}").order(keys)
    if draft.suffix == ".csv":
        signed.select(*map(_escaped, signed.columns, map(str, signed.types))).write_csv(str(draft))
    else:
        signed.write_parquet(str(draft))


def _escaped(name: str, kind: str) -> duckdb.Expression:
    column = duckdb.ColumnExpression(name)
    change = map(duckdb.ConstantExpression, (f"^{aggregates.FORMULA}", r"'\1"))
    return duckdb.FunctionExpression("regexp_replace", column, *change).alias(name) if kind == "VARCHAR" else column


def _check_free(out: Path) -> None:
    if (out.exists() or out.is_symlink()) and not (out.is_file() and _is_ours(out)):
        raise Refusal(f"{out} is in the way, and overlift did not write it. Move it, or use another --out.")


def _is_ours(file: Path) -> bool:
    if file.suffix.lower() == ".csv":
        return aggregates.is_signed(file)
    import pyarrow.parquet

    try:
        return pyarrow.parquet.read_schema(file).names[-1:] == [aggregates.SIGNATURE]
    except pyarrow.ArrowException:
        return False
