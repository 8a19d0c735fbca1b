"""report.html: one file, made of the template of that name, sections/ and assets/."""

from pathlib import Path

import jinja2
from markupsafe import Markup

from overlift.engine.results import MARK
from overlift.engine.tables import Row, Tables
from overlift.reporting import claims, flags
from overlift.reporting.figures import FIGURED_METRICS, Drawn
from overlift.reporting.page.outline import MAX_METRICS, Outline
from overlift.text import wording


def _present_in(columns: list[tuple[str, ...]], rows: list[Row]) -> list[tuple[str, ...]]:
    """Those of a table's columns that some row has a value in."""
    return [column for column in columns if any(row[column[1]] is not None for row in rows)]


def _environment() -> jinja2.Environment:
    loader = jinja2.PackageLoader(__name__, "")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters |= wording.FORMATS | {"present_in": _present_in}
    environment.globals |= {"formats": wording.FORMATS, "claims": claims, "flags": flags}
    environment.globals |= {"mark": MARK, "most_metrics": MAX_METRICS, "figured_metrics": FIGURED_METRICS}
    environment.globals["asset"] = lambda name: Markup(loader.get_source(environment, f"assets/{name}")[0])
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    parts = environment.get_template("parts.html").module
    environment.globals |= {name: part for name, part in vars(parts).items() if not name.startswith("_")}
    return environment


def outline_page(tables: Tables, folder: Path, figures: list[Drawn]) -> Outline:
    """Every template in sections/, in the order of their names: 10_curse.html is the section `curse`."""
    environment = _environment()
    outline = Outline(tables, folder, figures)
    for path in environment.list_templates(filter_func=lambda path: path.startswith("sections/")):
        outline.add(environment.get_template(path), Path(path).stem.partition("_")[2])
    return outline


def render_page(outline: Outline) -> str:
    return _environment().get_template("report.html").render(outline=outline, t=outline.tables)
