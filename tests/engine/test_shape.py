"""The shape of the project: data flows one way, and an analyst meets the tables that the manual names."""

import ast
import re
from pathlib import Path

import pytest

import overlift
from overlift.engine.templates import MACROS, SQL

PACKAGE = Path(overlift.__file__).parent
MANUAL = Path(__file__).parents[2] / "docs"
LAYERS = ["inputs", "staging", "effects", "deals", "trust", "priors", "warnings", "findings", "report", "meta"]
PACKAGES = [
    *("errors", "settings", "text", "questions", "stats", "engine", "inputs", "headlines", "udfs"),
    *("runs", "aggregation", "reporting", "api", "cli"),
]
MODELS = [(layer, file) for layer in LAYERS for file in sorted((SQL / layer).rglob("*.sql"))]


def test_a_model_reads_only_its_own_folder_and_earlier_ones():
    layers = {file.stem: LAYERS.index(layer) for layer, file in MODELS}
    backward = [
        (file.name, name)
        for layer, file in MODELS
        for name in re.findall(r"(?:ref\('|@needs |@audit )(\w+)", file.read_text("utf-8"))
        if layers[name] > LAYERS.index(layer)
    ]
    assert backward == []
    assert {folder.name for folder in SQL.iterdir()} == {*LAYERS, "reading", "queries"}


def test_only_the_adapters_know_the_source():
    assert [
        file.name for layer, file in MODELS if layer != "inputs" and re.search(r"\bsource\.\w", file.read_text("utf-8"))
    ] == []


def test_a_module_imports_only_its_own_package_and_earlier_ones():
    backward = []
    for file in PACKAGE.rglob("*.py"):
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if own in PACKAGES and isinstance(node, ast.ImportFrom) and node.module.startswith("overlift."):
                backward += [(file.name, node.module)] * (
                    PACKAGES.index(node.module.split(".")[1]) > PACKAGES.index(own)
                )
    assert backward == []


@pytest.mark.parametrize("folder", [SQL, MACROS], ids=["sql", "macros"])
def test_every_list_is_ordered(folder):
    unordered = []
    for file in sorted(folder.rglob("*.*")):
        text = re.sub(r"\{\{.*?\}\}", "x", file.read_text("utf-8"))
        for call in re.finditer(r"(?<!list_sort\()\b(list|string_agg)\(", text):
            arguments = _bracketed(text[call.end() - 1 :])
            if "order by" not in arguments:
                unordered.append((file.name, arguments))
    assert unordered == []


def _bracketed(text):
    depth = 0
    for end, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if not depth:
            return text[: end + 1]
    return text


def test_the_main_schema_holds_the_tables_that_the_manual_lists(demo):
    listed = (MANUAL / "sql.md").read_text("utf-8").partition("| about | tables |")[2].partition("\n\n")[0]
    found = demo.sql("select table_name from duckdb_tables() where database_name = 'results' and schema_name = 'main'")
    assert {name for (name,) in found.fetchall()} == set(re.findall(r"`(\w+)`", listed))
