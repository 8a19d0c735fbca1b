"""`build` and `report`, which the command line calls too. Importing them loads no heavy library."""

from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from overlift.errors import refusing_damage


def build(
    source: Any = "demo",
    out: str | Path | None = None,
    *,
    select: str | Sequence[str] = (),
    models: str | Path | None = None,
    config: str | Path | None = None,
    **settings: Any,
) -> Path:
    """Build results.duckdb and return its path.

    `source` is "demo", "upworthy", a path, a DataFrame, or a list of them. `out` is the folder, by
    default reports/<source name>. `select` names the only tables to build, with what they need.
    `models` is a folder of your own SQL models. `config` is a settings file, and any other keyword
    is a setting that overrides it. Raises `Refusal` on bad input, and leaves the folder as it was.
    """
    tables = [select] if isinstance(select, str) else list(select)
    return _run(source, out, tables, models, config, settings, with_page=False) / "results.duckdb"


def report(
    source: Any = "demo",
    out: str | Path | None = None,
    *,
    models: str | Path | None = None,
    config: str | Path | None = None,
    **settings: Any,
) -> Path:
    """As `build`, and also write findings.json, the figures and report.html. Returns the page's path."""
    return _run(source, out, [], models, config, settings, with_page=True) / "report.html"


def _run(
    source: Any,
    out: str | Path | None,
    select: list[str],
    models: str | Path | None,
    config: str | Path | None,
    overrides: dict[str, Any],
    with_page: bool,
) -> Path:
    from overlift.engine.results import DATABASE, open_history
    from overlift.inputs import source_name
    from overlift.runs.build import build_draft
    from overlift.runs.folder import Folder
    from overlift.settings import read_settings

    inputs = list(source) if isinstance(source, list | tuple) else [source]
    settings = read_settings(Path(config) if config else None, **overrides)
    folder = Folder(Path(out) if out else Path("reports", source_name(inputs)))
    with folder.claim(), refusing_damage(folder.path / DATABASE):
        if with_page:
            folder.check_free("report.html", "findings.json")
        # Holding the last database open keeps anyone from writing to it what the swap would lose.
        has_history = (folder.path / DATABASE).exists()
        with closing(open_history(folder.path)) if has_history else nullcontext() as history:
            build_draft(inputs, settings, folder, history, select, Path(models) if models else None)
            if with_page:
                from overlift.reporting.present import write_report

                write_report(folder.draft)
        folder.publish()
    return folder.path
