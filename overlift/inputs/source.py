"""What the models know about the input, as `source` in their templates."""

from dataclasses import dataclass, field

from overlift.inputs import aggregates, limits
from overlift.inputs.changes import Note
from overlift.settings import Metric, Settings


@dataclass(frozen=True)
class Source:
    name: str
    settings: Settings
    adapter: str  # The folder in sql/inputs that reads it.
    inputs: list[tuple[str, str]] = field(default_factory=list)
    is_simulated: bool = False
    attribution: str | None = None
    # The optional roles that the input has.
    roles: frozenset[str] = frozenset()
    times_are_dates: bool = False
    # The metrics of `unit_rows`, in the order of its columns. With none, the input is `summary_rows`.
    unit_metrics: dict[str, Metric] = field(default_factory=dict)
    # Whether some rows of `unit_rows` share a unit id, or lack one where others have it.
    has_events: bool = False
    # Whether some may lack an arm, as events do beside the rows of exposure.
    has_armless_rows: bool = True
    # Whether some events mark a unit's exposure.
    has_exposures: bool = False
    # The name of each file or sheet that was not read, and why not.
    passed_over: dict[str, str] = field(default_factory=dict)
    # The columns that `unit_rows` has as attribute_0, attribute_1 and so on.
    attributes: list[str] = field(default_factory=list)
    # How many experiments have two arms or more, and the control of each that has one.
    experiments: int = 0
    controls: dict[str, str] = field(default_factory=dict)
    # What reading left out or decided.
    notes: list[Note] = field(default_factory=list)
    # Which column took which role, in a few sentences; and the whole reading, as a settings file.
    reading: str | None = None
    inspection: str | None = None

    limits = limits

    @property
    def is_from_units(self) -> bool:
        return self.adapter in ("unit_rows", "aggregates")

    @property
    def adapters(self) -> list[str]:
        """Every layout of per-arm rows gets the notes and audits of `arm_totals`, under its own models."""
        return [self.adapter] if self.is_from_units else ["arm_totals", self.adapter]

    @property
    def has_unit_ids(self) -> bool:
        return not self.roles.isdisjoint(("unit", "mixed_units"))

    @property
    def definitions(self) -> dict[str, str]:
        return aggregates.define(self.unit_metrics, self.settings)
