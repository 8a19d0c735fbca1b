"""Files on Spark, with their columns matched by name."""

import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from pathlib import Path
from urllib.parse import unquote

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import lit

from overlift.inputs.files import File

CSV = {"header": True, "multiLine": True, "escape": '"', "mode": "FAILFAST"}
HEADERS_AT_ONCE = 8


def read_files(session: SparkSession, place: str, example: File) -> DataFrame:
    """Left alone, Spark gives every CSV file the first one's header, and lets a folder such as date=2024-06-30
    replace a file's own column. Where either would happen, only files that agree are read together."""

    def read(*paths: str) -> DataFrame:
        if example.format == "text":
            return session.read.csv(list(paths), sep="\t" if example.suffix == ".tsv" else ",", **CSV)
        return session.read.parquet(*paths, mergeSchema=True)

    def header(path: str) -> tuple[str, ...]:
        return tuple(read(_exactly(path)).columns)

    whole = read(place)
    paths = sorted(map(unquote, whole.inputFiles()))
    with ThreadPoolExecutor(HEADERS_AT_ONCE) as pool:
        headers = list(pool.map(header, paths)) if example.format == "text" else [*map(header, paths[:1])] * len(paths)
    groups = defaultdict(list)
    is_plain = len(set(headers)) < 2
    for path, names in zip(paths, headers, strict=True):
        file = File(Path(path))
        added = file.folder_columns(but=names)
        is_plain &= added == file.folder_columns() and set(added) <= set(whole.columns)
        groups[names, tuple(added.items())].append(_exactly(path))
    if is_plain:
        return whole
    parts = [
        read(*group).withColumns({name: lit(value).cast("string") for name, value in added})
        for (_, added), group in groups.items()
    ]
    return reduce(partial(type(whole).unionByName, allowMissingColumns=True), parts)


def _exactly(path: str) -> str:
    """Spark takes every path for a glob."""
    return re.sub(r"[][{}*?\\]", r"\\\g<0>", path)
