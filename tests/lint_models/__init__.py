"""What sqlfluff renders the models with: the Jinja helpers in macros/. Settings and the source stay placeholders."""

from overlift.engine.model import Model
from overlift.engine.templates import MACROS, identifier, literal, model_environment
from overlift.settings import Settings

SQLFLUFF_JINJA_FILTERS = {"identifier": identifier, "literal": literal}

ref = str
_jinja = model_environment(settings=Settings(), ref=ref)
globals().update({file.stem: _jinja.globals[file.stem] for file in MACROS.glob("*.jinja")})


def models_in(*_folders):
    return [Model(name, "", "", []) for name in ("one", "another")]
