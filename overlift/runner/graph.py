"""Finds the models, renders those that are wanted, and orders them by their refs."""

import difflib
from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from overlift.errors import Refusal
from overlift.runner import templates
from overlift.runner.model import Model, usual_note


class Graph:
    """Overlift's models and an analyst's own, rendered with `variables` when first asked for."""

    def __init__(self, own_models: Path | None = None, **variables: Any) -> None:
        self._jinja = templates.environment(ref=self._ref, refs_in=self._refs_in, **variables)
        self._files: dict[str, tuple[Path, str]] = {}
        self._models: dict[str, Model] = {}
        self._refs: list[str] = []
        self._find(templates.SQL, "sql")
        if own_models:
            self._find(own_models, "models")

    @property
    def names(self) -> list[str]:
        return [file.stem for file, _ in self._files.values()]

    def __getitem__(self, name: str) -> Model:
        key = name.lower()
        if key not in self._models:
            self._models[key] = self._render(*self._locate(name))
        return self._models[key]

    def plan(self, select: Iterable[str] = ()) -> dict[str, set[str]]:
        """The selected models (every stored one, by default) and all that they need, each with the
        models that must finish before it. Whatever reads a model also waits for its audits."""
        after: dict[str, set[str]] = {}
        wanted = [self[name] for name in select] or [self[n] for n in self.names if self[n].is_stored]
        while wanted:
            model = wanted.pop()
            if model.name in after:
                continue
            parents = [self[name] for name in (*model.refs, *model.needs)]
            audits = [self[name] for parent in parents for name in parent.audits]
            after[model.name] = {each.name for each in parents + (audits if model.kind != "audit" else [])}
            wanted += parents + [self[name] for name in model.audits]
        try:
            order = TopologicalSorter({name: sorted(after[name]) for name in sorted(after)}).static_order()
            return {name: after[name] for name in order}
        except CycleError as error:
            cycle = " -> ".join(self[name].path for name in error.args[1])
            raise Refusal(f"These models refer to each other in a circle: {cycle}") from error

    def readers(self, plan: Iterable[str]) -> dict[str, set[str]]:
        """For each scratch table, the models of a plan that read it, directly or through views."""
        found = defaultdict(set)
        for name in plan:
            read = list(self[name].refs)
            for ref in read:
                if self[ref].kind == "view":
                    read += [each for each in self[ref].refs if each not in read]
                elif self[ref].kind == "scratch":
                    found[ref].add(name)
        return found

    def note(self, name: str, column: str) -> str | None:
        """A column's note: the model's own, else that of the nearest model upstream that has one."""
        nearest_first = [self[name]]
        for model in nearest_first:
            if column in model.notes:
                return model.notes[column]
            seen = {each.name for each in nearest_first}
            nearest_first += [self[ref] for ref in model.refs if ref not in seen]
        return usual_note(column)

    def _find(self, root: Path, label: str) -> None:
        if not root.is_dir():
            raise Refusal(f"{root} is not a folder. Name a folder of .sql files.")
        for file in sorted(root.rglob("*.sql")):
            if taken := self._files.get(file.stem.lower()):
                raise Refusal(f"{file}: {taken[1]} already makes a table of that name. Rename the file.")
            self._files[file.stem.lower()] = file, f"{label}/{file.relative_to(root).as_posix()}"

    def _locate(self, name: str) -> tuple[Path, str]:
        if name.lower() not in self._files:
            near = difflib.get_close_matches(name, self.names)
            hint = f" Did you mean {' or '.join(near)}?" if near else ""
            raise Refusal(f"No model is named {name!r}.{hint}")
        return self._files[name.lower()]

    def _render(self, file: Path, path: str) -> Model:
        self._refs = []
        try:
            text = self._jinja.from_string(file.read_text("utf-8-sig")).render()
        except Exception as error:  # A template can raise whatever its expressions do.
            raise Refusal(f"{path}: {error}") from error
        return Model.parse(file.stem, path, text, list(dict.fromkeys(self._refs)))

    def _ref(self, name: str) -> str:
        name = self._locate(name)[0].stem
        self._refs.append(name)
        return templates.identifier(name)

    def _refs_in(self, *folders: str) -> list[str]:
        files = self._files.values()
        return [self._ref(file.stem) for file, _ in files if any(map(file.parent.match, folders))]
