"""Priors over lifts and what they imply, for SQL. Each row holds a whole group of arms as a list, lineup by lineup."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from overlift.stats.lineups import Lineups, Prior, summarise
from overlift.udfs import Column, as_lists, as_structs, udf, values

Fields = dict[str, Any]

_SCALARS = ("typical_baseline", "elasticity", "resolution")
_COMPONENTS = ("centre", "spread", "shared", "weight")
_PRIOR = ", ".join(f"{name} double" for name in _COMPONENTS + _SCALARS)
_ARM = "lineup integer, replicate integer, position integer"
_CHANCES = "estimate double, baseline double, lift double, prob_better double, prob_worse double"
PRIOR = f"struct({_PRIOR})[]"
_SEEN = "is_control boolean, units double, signed_estimate double, steady_error double"
SAMPLE = f"struct(position integer, {_SEEN}, kind_number integer, fold integer)[]"
ARMS = f"struct({_ARM}, {_SEEN})[]"


@udf([SAMPLE], f"struct(kind_number integer, {_PRIOR})[]")
def fit_priors(groups: Column) -> pa.ListArray:
    """The components of a prior for each kind's number, and under -1 for all kinds together."""
    from overlift.stats import priors

    def fit(group: pa.StructArray) -> Fields:
        lineups = _lineups(group)
        fits = priors.fit_priors(lineups, _field(group, "kind_number")[lineups.starts])
        tables = [{"kind_number": np.int32(kind)} | _columns(prior) for kind, prior in fits.items()]
        rows = [np.broadcast_arrays(*table.values()) for table in tables]
        return dict(zip(tables[0], map(np.concatenate, zip(*rows, strict=True)), strict=True))

    return _each(fit, groups)


@udf([SAMPLE], PRIOR)
def fit_normal_prior(groups: Column) -> pa.ListArray:
    from overlift.stats import priors

    return _each(lambda group: _columns(priors.fit_normal_prior(_lineups(group))), groups)


@udf([ARMS, PRIOR], f"struct({_ARM}, {_CHANCES})[]")
def posterior_chances(groups: Column, priors: Column) -> pa.ListArray:
    from overlift.stats.posterior import chances

    return _each(partial(_summarised, chances), groups, priors)


@udf([ARMS, PRIOR], f"struct({_ARM}, {_CHANCES}, low double, high double, variance double)[]")
def posterior_intervals(groups: Column, priors: Column) -> pa.ListArray:
    from overlift.stats.posterior import intervals

    return _each(partial(_summarised, intervals), groups, priors)


@udf([ARMS, PRIOR], f"struct({_ARM}, p_value double)[]")
def prior_surprise(groups: Column, priors: Column) -> pa.ListArray:
    from overlift.stats.predictive import surprise

    return _each(partial(_summarised, surprise), groups, priors)


@udf([ARMS, PRIOR, "ubigint"], f"struct({_ARM}, true_mean double, noise double)[]")
def prior_draws(groups: Column, priors: Column, keys: Column) -> pa.ListArray:
    from overlift.stats.predictive import draws

    def draw(group: pa.StructArray, prior: pa.StructArray, key: int) -> Fields:
        return _summarised(partial(draws, rng=np.random.default_rng(key)), group, prior)

    return _each(draw, groups, priors, keys)


@udf(["boolean", "double[]", "double[]", "double[]", "integer"], "struct(lift double, low double, high double)")
def hybrid_lift(has_control: Column, units: Column, means: Column, errors: Column, position: Column) -> pa.Array:
    """The winner's lift and the two ends of its 95% interval, with no prior."""
    from overlift.stats.hybrid import Winner

    rows = zip(*(column.to_pylist() for column in (has_control, units, means, errors, position)), strict=True)
    lift, low, high = np.array([Winner(*row).hybrid() for row in rows], float).T
    return as_structs({"lift": lift, "low": low, "high": high})


def _each(function: Callable[..., Fields], *arguments: Column) -> pa.ListArray:
    """Calls `function` on each row, and makes a list of structs from the columns that it returns."""

    def cells(column: Column) -> Iterator[Any]:
        return (cell.values if isinstance(cell, pa.ListScalar) else cell.as_py() for cell in column)

    tables = [function(*row) for row in zip(*map(cells, arguments), strict=True)]
    structs = list(map(as_structs, tables))
    return as_lists(pa.concat_arrays(structs), np.array([len(each) for each in structs]))


def _field(structs: pa.StructArray, name: str) -> Any:
    return values(structs.field(name))


def _lineups(group: pa.StructArray) -> Lineups:
    starts = np.flatnonzero(_field(group, "position") == 1)
    seen = (_field(group, name) for name in ("units", "signed_estimate", "steady_error"))
    return Lineups(np.diff(starts, append=len(group)), _field(group, "is_control")[starts], *seen)


def _columns(prior: Prior) -> Fields:
    return {name: np.full(len(prior.weight), getattr(prior, name), float) for name in _COMPONENTS + _SCALARS}


def _summarised(summary: Any, group: pa.StructArray, components: pa.StructArray) -> Fields:
    """What `summary` says of each arm, beside the arm's keys."""
    prior = Prior(*(_field(components, n) for n in _COMPONENTS), *(_field(components, n)[0] for n in _SCALARS))
    keys = {name: _field(group, name) for name in ("lineup", "replicate", "position")}
    return keys | summarise(_lineups(group), prior, summary)
