"""Renders the section templates, and gathers what each says for the first screen."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import jinja2
from markupsafe import Markup

from overlift.engine.tables import Row, Tables
from overlift.reporting.claims import good_way
from overlift.reporting.figures import Drawn

MAX_METRICS = 24
"""The page tells the findings of this many metrics. findings.json has them all."""
MAX_FIGURE_BYTES = 1_700_000


def _plain(words: str) -> str:
    return Markup.escape(words).striptags()


@dataclass(frozen=True)
class Verdict:
    section: str
    metric: str | None
    label: str
    value: str
    text: str
    is_lead: bool
    better: str | None
    """Which way is good on the metric that it is about: higher or lower."""


@dataclass(frozen=True)
class Opening:
    metric: str | None
    title: str
    text: str


@dataclass
class Section:
    name: str
    title: str
    label: str
    models: list[Row]
    skipped_reason: str
    """Why it has no parts, if it has none."""
    parts: dict[str | None, Markup] = field(default_factory=dict)
    """The body for each metric that has one, or under None for all metrics together."""


@dataclass
class Outline:
    tables: Tables
    folder: Path
    figures: list[Drawn]
    sections: list[Section] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    _name: str = ""
    _metric: str | None = None

    @cached_property
    def _embedded(self) -> list[Drawn]:
        """The figures that fit in the page, the lead metric's first."""
        ranked = sorted(self.figures, key=lambda drawn: [None, *self.tables.metrics].index(drawn.metric))
        totals = accumulate((self.folder / drawn.path).stat().st_size for drawn in ranked)
        return [drawn for drawn, total in zip(ranked, totals, strict=True) if total <= MAX_FIGURE_BYTES]

    def add(self, template: jinja2.Template, name: str) -> None:
        self._name = name
        template.render(
            whole=self.tables,
            section=self.section,
            opening=self.opening,
            verdict=self.verdict,
            figure=self.figure,
        )

    def section(
        self,
        title: str,
        *,
        label: str,
        tables: Sequence[str],
        caller: Callable[[Tables], str],
        per_metric: bool = True,
        first: bool = False,
    ) -> str:
        """Renders the body for each metric with rows in the first of `tables`. All have their SQL shown."""
        models = [model for table in tables if (model := self.tables.model(table))]
        reason = self.tables.why_empty(tables[0]) or "the input has too little of what it needs"
        section = Section(self._name, title, label, models, reason)
        by_metric = per_metric and self.tables.is_by_metric(tables[0])
        for metric in self.tables.metrics[:MAX_METRICS] if by_metric else [None]:
            self._metric = metric
            shown = self.tables.of_metric(self._metric)
            try:
                if shown.rows(tables[0]) and (body := caller(shown).strip()):
                    section.parts[self._metric] = Markup(body)
            except Exception as error:  # One section is not worth the whole report.
                self.faults.append(f"The section {self._name} could not be written: {error!r}")
                section.skipped_reason = "Overlift failed to write this section. Its tables are in results.duckdb."
        self.sections.insert(0 if first else len(self.sections), section)
        return ""

    def opening(self, title: str, *, caller: Callable[[], str]) -> str:
        """Offers the report's title and first paragraph. A metric gets the first that is offered."""
        if all(opening.metric not in (None, self._metric) for opening in self.openings):
            self.openings.append(Opening(self._metric, _plain(title), _plain(caller())))
        return ""

    def verdict(
        self, label: str, value: str, *, caller: Callable[[], str], lead: bool = False, about: str | None = None
    ) -> str:
        """Adds a number and its sentence, as plain text, to the first screen, the JSON and the terminal.
        `about` names its metric, in a section that has all metrics together."""
        metric = self.tables.row("metrics", metric=about or self._metric)
        better = good_way(metric["direction"]) if metric else None
        words = _plain(label), _plain(value), _plain(caller())
        self.verdicts.append(Verdict(self._name, self._metric, *words, lead, better))
        return ""

    def figure(self, name: str) -> Markup:
        """The figure of that name for the metric at hand, or nothing where none was drawn."""
        for drawn in self.figures:
            if drawn.name == name and drawn.metric in (None, self._metric or self.tables.metrics[0]):
                if drawn not in self._embedded:
                    return Markup('<p class="soft">To keep this page small, its figure is in {}.</p>').format(
                        drawn.path
                    )
                png = base64.b64encode((self.folder / drawn.path).read_bytes()).decode()
                image = '<figure><img alt="{0.title}" width="{0.width}" height="{0.height}" src="{1}"></figure>'
                return Markup(image).format(drawn, f"data:image/png;base64,{png}")
        return Markup()
