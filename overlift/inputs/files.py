"""Which files a source names, and what to call it."""

import glob
import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
# A folder of exports often holds notes, queries and earlier results too.
_NOT_IN_FOLDERS = (".txt", *FORMATS["database"], *FORMATS["query"])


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


def find_files(source: str | os.PathLike[str]) -> list[File]:
    path = Path(source).expanduser()
    if path.is_file():
        return [File(path)]
    container, _, table = str(path).rpartition(":")
    if Path(container).is_file() and File(Path(container)).format in ("workbook", "database"):
        return [File(Path(container), table)]
    matches = [path] if path.is_dir() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    found = [file for match in sorted(matches) for file in (_inside(match) if match.is_dir() else [File(match)])]
    if not found:
        problem = "holds no CSV, TSV, Parquet, JSON or Excel file" if path.is_dir() else "does not exist"
        raise Refusal(f"{path} {problem}. Name a file, a folder, a glob, demo or upworthy.")
    return found


def _inside(folder: Path) -> list[File]:
    """The data files in a folder and those below it, less hidden files and overlift's own reports."""
    if (folder / DATABASE).exists() and (folder / "findings.json").exists():
        children = [child for child in folder.iterdir() if child.name != "findings.json"]
    else:
        children = list(folder.iterdir())
    found = []
    for child in sorted(children):
        if child.name.startswith((".", "_", "~$")):
            continue
        if child.is_dir():
            found += _inside(child)
        elif (file := File(child)).format and file.suffix not in _NOT_IN_FOLDERS:
            found.append(file)
    return found
