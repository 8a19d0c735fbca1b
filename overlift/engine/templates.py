"""The Jinja environment in which models and macros are written."""

from importlib import resources
from pathlib import Path
from statistics import NormalDist
from types import SimpleNamespace
from typing import Any

import jinja2

from overlift.text.wording import confidence

_PACKAGE = Path(str(resources.files("overlift")))
# A checkout with no symlinks, as on Windows, has these folders only beside the package.
SQL, MACROS = ((_PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent) / name for name in ("sql", "macros"))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: Any) -> str:
    """A Python value as a SQL constant. Text can never end the quotation."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case int():
            return f"({value})" if value < 0 else str(value)
        case float():
            return f"cast('{value}' as double)"
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case _:
            return "'" + str(value).replace("'", "''") + "'"


def environment(**variables: Any) -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(MACROS),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=jinja2.FileSystemBytecodeCache(),
    )
    jinja.filters.update(identifier=identifier, literal=literal)
    jinja.globals.update(variables, normal_quantile=NormalDist().inv_cdf, confidence=confidence)
    return jinja


def model_environment(**variables: Any) -> jinja2.Environment:
    """Each Jinja file in macros/ is there under its own name, as in `effects.gain()`, with no import."""
    helpers = {file.stem: SimpleNamespace() for file in MACROS.glob("*.jinja")}
    jinja = environment(**variables, **helpers)
    for name, helper in helpers.items():
        vars(helper).update(vars(jinja.get_template(f"{name}.jinja").module))
    return jinja


def from_file(jinja: jinja2.Environment, file: Path) -> jinja2.Template:
    """Compiling every template takes as long as a small build, so Jinja caches what it compiles."""
    loader = jinja2.FunctionLoader(lambda _: (file.read_text("utf-8-sig"), str(file), None))
    return loader.load(jinja, file.name, jinja.make_globals(None))
