"""Finds the models, renders those that are wanted, and orders them by their refs."""

import difflib
from collections.abc import Container, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from overlift.engine import templates
from overlift.engine.model import Model, usual_note
from overlift.errors import Refusal

Plan = dict[str, set[str]]
"""Models in an order in which they can be built, each with those that must finish before it."""

NOT_MODELS = {"inputs", "reading", "queries"}
"""The folders of sql/ that are not loaded whole: the adapters, and queries that Python runs itself."""


class Graph:
    """Overlift's models and an analyst's own, rendered with `variables` when first asked for.

    Each folder in sql/inputs is the adapter of one shape of input. The graph has the models of sql/inputs/defaults
    and of `adapters`, where a later folder's model replaces an earlier one of the same name.
    """

    def __init__(self, adapters: Iterable[str] = (), own_models: Path | None = None, **variables: Any) -> None:
        self._jinja = templates.model_environment(ref=self._ref, models_in=self._models_in, **variables)
        self._files: dict[str, tuple[Path, str]] = {}
        self._models: dict[str, Model] = {}
        self._refs: list[str] = []
        for folder in ("defaults", *adapters):
            if not (templates.SQL / "inputs" / folder).is_dir():
                raise Refusal(f"This input's layout names the adapter {folder!r}, but sql/inputs has no such folder.")
            self._files |= _find(templates.SQL, f"inputs/{folder}", "sql")
        for folder in sorted({each.name for each in templates.SQL.iterdir()} - NOT_MODELS):
            self._add(_find(templates.SQL, folder, "sql"))
        if own_models:
            if not own_models.is_dir():
                raise Refusal(f"{own_models} is not a folder. Name a folder of .sql files.")
            self._add(_find(own_models, "", "models"))

    @property
    def names(self) -> list[str]:
        return [file.stem for file, _ in self._files.values()]

    @property
    def stored(self) -> list[str]:
        return [name for name in self.names if self[name].is_stored]

    def __getitem__(self, name: str) -> Model:
        key = name.lower()
        if key not in self._models:
            self._models[key] = self._render(*self._locate(name))
        return self._models[key]

    def plan(self, select: Iterable[str], built: Container[str] = ()) -> Plan:
        """The selected models and all that they need, less those that are `built`.
        Whatever reads a model also waits for its audits."""
        after: Plan = {}
        wanted = [self[name] for name in select if name not in built]
        while wanted:
            model = wanted.pop()
            if model.name in after or model.name in built:
                continue
            parents = [self[name] for name in (*model.refs, *model.needs) if name not in built]
            audits = [self[name] for parent in parents for name in parent.audits if name not in built]
            after[model.name] = {each.name for each in parents + (audits if model.kind != "audit" else [])}
            wanted += parents + [self[name] for name in model.audits]
        try:
            order = TopologicalSorter({name: sorted(after[name]) for name in sorted(after)}).static_order()
            return {name: after[name] for name in order}
        except CycleError as error:
            cycle = " -> ".join(self[name].path for name in error.args[1])
            raise Refusal(f"These models refer to each other in a circle: {cycle}") from error

    def note(self, name: str, column: str) -> str | None:
        """A column's note: the model's own, else that of the nearest model upstream that has one."""
        nearest_first = [self[name]]
        for model in nearest_first:
            if column in model.notes:
                return model.notes[column]
            seen = {each.name for each in nearest_first}
            nearest_first += [self[ref] for ref in model.refs if ref not in seen]
        return usual_note(column)

    def _add(self, files: Iterable[tuple[str, tuple[Path, str]]]) -> None:
        for name, (file, path) in files:
            if taken := self._files.get(name):
                raise Refusal(f"{file}: {taken[1]} already makes a table of that name. Rename the file.")
            self._files[name] = file, path

    def _locate(self, name: str) -> tuple[Path, str]:
        if name.lower() not in self._files:
            near = difflib.get_close_matches(name, self.names)
            hint = f" Did you mean {' or '.join(near)}?" if near else ""
            raise Refusal(f"No model is named {name!r}.{hint}")
        return self._files[name.lower()]

    def _render(self, file: Path, path: str) -> Model:
        outer, self._refs = self._refs, []  # One model may be rendered from within another.
        try:
            text = templates.from_file(self._jinja, file).render()
        except Exception as error:  # A template can raise whatever its expressions do.
            raise Refusal(f"{path}: {error}") from error
        refs, self._refs = list(dict.fromkeys(self._refs)), outer
        return Model.parse(file.stem, path, text, refs)

    def _ref(self, name: str) -> str:
        file, path = self._locate(name)
        self._refs.append(file.stem)
        return file.stem if path.startswith("sql/") else templates.identifier(file.stem)

    def _models_in(self, *folders: str) -> list[Model]:
        return [self[file.stem] for file, _ in self._files.values() if any(map(file.parent.match, folders))]


def _find(root: Path, folder: str, label: str) -> Iterator[tuple[str, tuple[Path, str]]]:
    """Each model's name in lower case, with its file and the path to show for it."""
    for file in sorted((root / folder).rglob("*.sql")):
        yield file.stem.lower(), (file, "/".join([label, *file.parts[len(root.parts) :]]))
