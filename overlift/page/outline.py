"""Renders the section templates, and gathers what each says: its parts, and its verdicts for the first screen."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from markupsafe import Markup

from overlift.figures import Drawn
from overlift.tables import Row, Tables

MAX_METRICS = 24
"""The page tells the findings of this many metrics. findings.json has them all."""


@dataclass(frozen=True)
class Verdict:
    section: str
    metric: str | None
    label: str
    value: str
    text: str
    is_lead: bool


@dataclass
class Section:
    name: str
    title: str
    label: str
    models: list[Row]
    skipped_reason: str | None
    parts: dict[str | None, Markup] = field(default_factory=dict)
    """The body for each metric that has one, or under None for all metrics together."""


@dataclass
class Outline:
    tables: Tables
    folder: Path
    figures: list[Drawn]
    sections: list[Section] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    _name: str = ""
    _metric: str | None = None

    def add(self, template: jinja2.Template, name: str) -> None:
        self._name = name
        template.render(section=self.section, verdict=self.verdict, figure=self.figure)

    def section(
        self,
        title: str,
        *,
        label: str,
        tables: Sequence[str],
        caller: Callable[[Tables], str],
        per_metric: bool = True,
    ) -> str:
        """Renders the body for each metric that has rows in the first of `tables`. The SQL of all is shown."""
        models = [model for table in tables if (model := self.tables.model(table))]
        section = Section(self._name, title, label, models, self.tables.why_empty(tables[0]))
        by_metric = per_metric and self.tables.is_by_metric(tables[0])
        for self._metric in self.tables.metrics[:MAX_METRICS] if by_metric else [None]:
            shown = self.tables.of_metric(self._metric)
            try:
                if shown.rows(tables[0]) and (body := caller(shown).strip()):
                    section.parts[self._metric] = Markup(body)
            except Exception as error:  # One section is not worth the whole report.
                self.faults.append(f"The section {self._name} could not be written: {error!r}")
                section.skipped_reason = (
                    "Overlift failed to write this section. Its tables are in results.duckdb."
                )
        self.sections.append(section)
        return ""

    def verdict(self, label: str, value: str, *, caller: Callable[[], str], lead: bool = False) -> str:
        """Adds a number and its sentence to the first screen, findings.json and the terminal, as plain text."""
        label, value, text = (Markup.escape(part).striptags() for part in (label, value, caller()))
        self.verdicts.append(Verdict(self._name, self._metric, label, value, text, lead))
        return ""

    def figure(self, name: str) -> Markup:
        """The figure of that name for the metric at hand, or nothing where none was drawn."""
        for drawn in self.figures:
            if drawn.name == name and drawn.metric in (None, self._metric or self.tables.metrics[0]):
                png = base64.b64encode((self.folder / drawn.path).read_bytes()).decode()
                image = (
                    '<figure><img alt="{0.title}" width="{0.width}" height="{0.height}" src="{1}"></figure>'
                )
                return Markup(image).format(drawn, f"data:image/png;base64,{png}")
        return Markup()
