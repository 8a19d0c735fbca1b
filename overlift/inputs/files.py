"""Which files a source names, and what to call it."""

import glob
import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from overlift.engine.results import DATABASE
from overlift.errors import Refusal

FORMATS = {
    "text": (".csv", ".tsv", ".txt"),
    "parquet": (".parquet", ".pq"),
    "json": (".json", ".jsonl", ".ndjson"),
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "database": (".duckdb", ".db"),
    "query": (".sql",),
}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
ENCODING_BYTES = 4 * 2**20
_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL")
# These keep files of superseded rows beside the current ones.
_VERSIONED_TABLES = {"Delta": "_delta_log", "Iceberg": "metadata/*.metadata.json*", "Hudi": ".hoodie"}
# A folder of exports often holds notes, queries and earlier results too.
_NOT_IN_FOLDERS = (".txt", *FORMATS["database"], *FORMATS["query"])

# The name of each file or sheet that is not read, and why not.
PassedOver = dict[str, str]


@dataclass(frozen=True)
class File:
    path: Path
    table: str | None = None  # The sheet or table, in FILE:NAME.

    def __str__(self) -> str:
        return f"{self.path}:{self.table}" if self.table else str(self.path)

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @property
    def format(self) -> str | None:
        return next((name for name, suffixes in FORMATS.items() if self.suffix in suffixes), None)

    def folder_columns(self, but: Sequence[str] = ()) -> dict[str, str | None]:
        """The columns that folders such as experiment=a give. Those of the file itself, `but`, come first."""
        own = {name.strip().lower() for name in but}
        pairs = [map(unquote, part.split("=")) for part in self.path.parent.parts if re.fullmatch("[^=]+=[^=]*", part)]
        return {name: None if value in _NO_VALUE else value for name, value in pairs if name.lower() not in own}

    def open(self) -> pa.NativeFile:
        return pa.input_stream(self.path, compression="gzip" if self.path.suffix.lower() == ".gz" else None)

    def encoding(self) -> str:
        import chardet

        with self.open() as file:
            start = file.read(ENCODING_BYTES)
        return chardet.detect(start, include_encodings=ENCODINGS, max_bytes=ENCODING_BYTES)["encoding"] or "utf-8"

    def choose(self, what: str, names: list[str]) -> str:
        """The sheet or table that was named, or else the only one."""
        chosen = self.table or (names[0] if len(names) == 1 else None)
        if chosen is None or chosen not in names:
            has = ", ".join(names) or "none"
            raise Refusal(f"{self}: name the {what} to read, as in {self.path}:NAME. It has: {has}.")
        return chosen

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def source_name(sources: Sequence[Any]) -> str:
    """A name for the first source that is safe as a folder's."""
    if not is_path(sources[0]):
        return "dataframe"
    named = [part for part in Path(sources[0]).resolve().parts if not re.search(r"[*?]", part)]
    stem = re.sub(r"\.\w+(\.gz)?(:|$)", "-", named[-1], flags=re.IGNORECASE)
    return re.sub(r"[^\w.]+", "-", stem).strip("-.") or "input"


def find_files(source: str | os.PathLike[str], passed_over: PassedOver) -> list[File]:
    """The files to read. A folder's other files are added to `passed_over`."""
    path = Path(source).expanduser()
    if path.is_file():
        return [File(path)]
    container, _, table = str(path).rpartition(":")
    if Path(container).is_file() and File(Path(container)).format in ("workbook", "database"):
        return [File(Path(container), table)]
    matches = [path] if path.is_dir() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    found = [
        file for match in sorted(matches) for file in (_inside(match, passed_over) if match.is_dir() else [File(match)])
    ]
    if not found:
        problem = "holds no CSV, TSV, Parquet, JSON or Excel file" if path.is_dir() else "does not exist"
        raise Refusal(f"{path} {problem}. Name a file, a folder, a glob, demo or upworthy.")
    _check_unversioned(found)
    return found


def _check_unversioned(files: list[File]) -> None:
    folders = {file.path.absolute().parent for file in files if file.format == "parquet"}
    for folder in sorted(folders.union(*(each.parents for each in folders))):
        for kind, sign in _VERSIONED_TABLES.items():
            if any(folder.glob(sign)):
                raise Refusal(
                    f"{folder} is a table in the {kind} format, whose files also hold deleted and replaced rows. "
                    "Export its current rows to Parquet, or give the table's name to overlift aggregate --engine spark."
                )


def _inside(folder: Path, passed_over: PassedOver) -> list[File]:
    """The data files in a folder and those below it, less hidden files and overlift's own reports."""
    if (folder / DATABASE).exists() and (folder / "findings.json").exists():
        children = [child for child in folder.iterdir() if child.name != "findings.json"]
    else:
        children = list(folder.iterdir())
    found = []
    for child in sorted(children):
        if child.name.startswith((".", "~$", "_SUCCESS")):
            continue  # Programs leave these, and they hold no rows.
        if child.name.startswith("_"):
            passed_over[str(child)] = "its name starts with _"
        elif child.is_dir():
            found += _inside(child, passed_over)
        elif (file := File(child)).format and file.suffix not in _NOT_IN_FOLDERS:
            found.append(file)
        else:
            passed_over[str(child)] = "it is read only if named" if file.format else "it is not a data file"
    return found
