"""The roles that a column can play, and the names that they usually go by."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from overlift.errors import Refusal
from overlift.inputs import queries

# Where several names are present, the earliest wins. A role's own name always comes first.
_USUAL_NAMES = {
    "experiment": "experiment_id experiment_key experiment_name test_id test_name test exp_id exp ab_test "
    "test_key flag_key feature_key",
    "arm": "arm_name arm_id variant variant_name variant_key variant_id variation variation_name "
    "variation_key variation_id branch test_group experiment_group experiment_arm ab_group treatment_group treatment "
    "exp_variant experiment_variant ab_variant test_variant exp_group ab_test_group "
    "group_name group bucket condition version is_treatment is_holdout",
    "unit": "unit_id user_id user visitor_id customer_id member_id client_id anonymous_id device_id "
    "account_id uid user_pseudo_id distinct_id stable_id full_visitor_id person_id profile_id session_id",
    "cluster": "cluster_id randomisation_unit randomization_unit",
    "units": "users visitors n sample_size participants subjects exposures customers unique_users "
    "unique_visitors n_users num_users user_count total_users n_units cumulative_units cumulative_users "
    "cumulative_visitors new_users active_users impressions sessions visits views trials count",
    "conversions": "unique_conversions converted converters converted_users successes clicks orders purchases signups "
    "cumulative_conversions conversion_count n_conversions num_conversions total_conversions",
    "mean": "avg average",
    "variance": "var var_samp",
    "sd": "std stddev_samp stddev stdev std_dev standard_deviation",
    "se": "sem stderr std_err std_error standard_error",
    "total": "sum main_sum",
    "total_squares": "sum_squares sum_of_squares sum_sq main_sum_squares",
    "metric": "metric_name metric_id event_name",
    "value": "metric_value event_value",
    "is_control": "is_baseline control",
    "planned_share": "planned_split allocation traffic_share",
    "planned_units": "planned_users planned_visitors planned_sample_size planned_n target_sample_size",
    "started": "start_date started_at experiment_start start",
    "time": "date timestamp snapshot_date snapshot as_of as_of_date cohort cohort_date entry_date "
    "first_seen first_seen_date exposure_date report_date event_date event_time "
    "event_timestamp datetime ds dt ts day days week",
    "segment": "segment_name",
    "kind": "experiment_kind experiment_type test_type",
    "split": "",
    "headline": "",
    "image": "image_id",
}
# The sufficient statistics beside units, mean and variance.
FURTHER_MOMENTS: list[str] = queries.listed("further_moments")
ROLES = {role: [role, *names.split()] for role, names in _USUAL_NAMES.items()} | {
    moment: [moment] for moment in FURTHER_MOMENTS
}
# No name gives these: `frequency` is more often a count of adverts seen, and `team` may be each unit's own.
ROLES |= {"frequency": [], "reached": [], "entry_time": [], "team": []}
TEXT_LABELS = ("experiment", "arm", "segment", "kind", "team", "split", "headline", "image")
LABELS = (*TEXT_LABELS, "is_control", "planned_share", "planned_units", "started", "time")


PLACES = ("@file", "@folder", "@sheet")

_EXPOSURES = re.compile(
    r"(?i)\W?(exposures?|exposed|assignment|assigned|enrol+(ed|ment)|feature[_ ]flag[_ ]called"
    r"|(experiment|ab[_ ]test|test|variant)[_ ](viewed|impression|exposure|exposed|started|assigned|assignment))"
)
_NOT_OUTCOMES = re.compile(
    r"|(?i:id|index|unnamed.*|id[\W_].*|.*[\W_](id|key|sk)|.*nummer|.*[^ -~]id|pre[_ ].*|.*[_ ]pre"
    r"|.*#|n[°º] ?\S+|(?!yes).*[_ ](no|nr|number)\.?|_*index_level_\d+_*)|.*[a-z](I[dD]|Version)"
    r"|(?i:gender|zip|zip[_ ]?code|post(al)?[_ ]?code|year|month|weekday|hour|lat(itude)?|lon(gitude)?)"
    r"|(?i:(.*[_ ])?(version|date|timestamp|os|browser|country|region|sex)|(.*[_ ])?(age|tenure)([_ ].*)?)"
)
# What a spreadsheet's pivot table, or the flattening of JSON, puts before a column's name.
_PREFIX = re.compile(r"^((Sum|SUM) of (?![Ss]quares)|(\w+_)?(properties|props|context|payload|params|data)\.)")
_AMOUNTS = re.compile(
    r"(?i)(.*[_ ])?(revenue|spend|amount|price|profit|gmv|cost|value|duration)([_ ](usd|eur|gbp|total))?"
)


def is_outcome(name: str) -> bool:
    """Whether a column or event that nobody named should be taken for a metric."""
    return not _NOT_OUTCOMES.fullmatch(name) and not is_exposure(name)


def is_exposure(event: str) -> bool:
    return bool(_EXPOSURES.fullmatch(event))


def is_amount(name: str) -> bool:
    """Whether a column's name says that it counts no units."""
    return bool(_AMOUNTS.fullmatch(name))


def tidy(name: str) -> str:
    """A name from the settings, as `tidy_text` would read it from a cell."""
    narrowed = re.sub("[\uff01-\uff5e\u3000]", lambda wide: unicodedata.normalize("NFKC", wide[0]), name)
    return unicodedata.normalize("NFC", narrowed).strip()


def plain(name: str) -> str:
    """A column's name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def unprefixed(name: str) -> str:
    return _PREFIX.sub("", name)


class Unplaced(Refusal):
    """No column is known to play a role that the table needs. `choices` are the columns that might, if known."""

    def __init__(self, refusal: Refusal, role: str, choices: Sequence[int] = ()) -> None:
        super().__init__(*refusal.args)
        self.role, self.choices = role, choices
        self.placed: dict[str, int] = {}  # The roles that columns do play, if known.


class Header:
    """A table's column names. Columns are known by position, since names may be empty or repeated."""

    def __init__(self, table: str, names: list[str]) -> None:
        self.table = table
        self.names = [unicodedata.normalize("NFC", name).strip() for name in names]
        bare = [plain(unprefixed(name)) for name in self.names]
        uses = Counter(bare)
        self.plain = [each if uses[each] == 1 else plain(name) for name, each in zip(self.names, bare, strict=True)]
        self.ignored: set[int] = set()
        # The columns that are made from others, or from where the table lies: positions, or one of PLACES.
        self.derived: dict[int, list[int | str]] = {}

    def ignore(self, names: Iterable[str]) -> None:
        self.ignored = {at for name in names for at, each in enumerate(self.names) if each == name}
        self.ignored |= {at for name in names if name not in self.names and (at := self.find(name)) is not None}

    def derive(self, names: Iterable[str]) -> None:
        """Add a column for each name such as @folder or country+device."""
        for name in names:
            if name not in self.names and (name in PLACES or "+" in name):
                pieces = [each if each in PLACES else self.require(each, name) for each in name.split("+")]
                self.derived[len(self.names)] = pieces
                self.names.append(name)
                self.plain.append("")

    @property
    def pieces(self) -> set[int]:
        return {piece for pieces in self.derived.values() for piece in pieces if isinstance(piece, int)}

    def find(self, name: str) -> int | None:
        exact = [at for at, each in enumerate(self.names) if each == name]
        found = exact or [at for at, each in enumerate(self.plain) if each and each == plain(name)]
        found = found or [at for at, each in enumerate(self.plain) if each and each == plain(unprefixed(name))]
        if len(found) > 1:
            raise Refusal(f"{self.table} has {len(found)} columns named {name!r}. Rename all but one.")
        return found[0] if found else None

    def require(self, name: str, purpose: str) -> int:
        if (position := self.find(name)) is None:
            raise self.refusal(f"has no column {name!r} for {purpose}")
        return position

    def roles(self, **names: str) -> dict[str, int]:
        """The position of the column that is named for each role."""
        return {role: self.require(name, f"the role {role}") for role, name in names.items()}

    def candidates(self, role: str, taken: set[int]) -> list[int]:
        present = [self.find(name) for name in ROLES[role] if plain(name) in self.plain]
        return [at for at in dict.fromkeys(present) if at is not None and at not in taken | self.ignored]

    def refusal(self, problem: str) -> Refusal:
        shown = ", ".join(name[:40] for at, name in enumerate(self.names[:40]) if name and at not in self.derived)
        return Refusal(f"{self.table} {problem}. Its columns are: {shown}.")
