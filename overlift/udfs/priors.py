"""Priors over lifts and what they imply, for SQL. Each row holds a whole group of arms as a list, lineup by lineup."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from overlift.stats.lineups import Lineups, Prior, summarise
from overlift.udfs import Column, as_column, as_lists, as_structs, udf, values

Fields = dict[str, Any]

_COMPONENTS = ("centre", "spread", "shared", "weight")
_NUMBERS = (
    *("typical_baseline", "elasticity", "resolution", "typical_error", "size_power", "first_day", "last_day"),
    *("trend", "drift", "leeway", "dispersion", "most_dispersion"),
)
_LISTS = ("team_stretches", "team_tilts")
_COMPONENT = ", ".join(f"{name} double" for name in _COMPONENTS)
_TRAITS = ", ".join([*(f"{name} double" for name in _NUMBERS), *(f"{name} double[]" for name in _LISTS)])
_ARM = "lineup integer, replicate integer, position integer"
_CHANCES = "estimate double, baseline double, lift double, prob_better double, prob_worse double"
_SEEN = (
    "is_control boolean, units double, signed_estimate double, steady_error double, "
    "plan_share double, start_day double, team_number integer"
)
PRIOR = f"struct(components struct({_COMPONENT})[], {_TRAITS})"
SAMPLE = f"struct(position integer, {_SEEN}, kind_number integer, worth double, fold integer)[]"
CONTEXT = "struct(teams integer, size_trust double, aa_statistic double, aa_freedom double)"
ARMS = f"struct({_ARM}, {_SEEN})[]"


@udf([SAMPLE, CONTEXT, "integer"], f"struct(kind_number integer, rival integer, {_COMPONENT}, {_TRAITS})[]")
def fit_priors(groups: Column, contexts: Column, rivals: Column) -> pa.ListArray:
    """The components of a prior for each kind's number, and under -1 for all kinds together. Its `rival` is 0."""
    from overlift.stats import priors
    from overlift.stats.smooth import Context

    def fit(group: pa.StructArray, given: Fields, count: int) -> pa.StructArray:
        lineups = _lineups(group)
        context = Context(*(_field(group, name)[lineups.starts] for name in ("kind_number", "worth")), **given)
        fits = priors.fit_priors(lineups, context, count)
        return pa.concat_arrays(
            _components(prior, kind_number=kind, rival=rival)
            for kind in fits.priors
            for rival, prior in enumerate([fits.priors[kind], *fits.rivals[kind]])
        )

    return _each(fit, groups, contexts, rivals)


@udf(["varchar"], f"struct({_COMPONENT}, {_TRAITS})[]")
def default_prior(metrics: Column) -> pa.ListArray:
    """The same for every metric."""
    from overlift.stats import priors

    return _each(lambda _: _components(priors.default_prior()), metrics)


@udf([SAMPLE], f"struct({_COMPONENT}, {_TRAITS})[]")
def fit_normal_prior(groups: Column) -> pa.ListArray:
    from overlift.stats import priors

    return _each(lambda group: _components(priors.fit_normal_prior(_lineups(group))), groups)


@udf([ARMS, PRIOR], f"struct({_ARM}, {_CHANCES})[]")
def posterior_chances(groups: Column, priors: Column) -> pa.ListArray:
    from overlift.stats.posterior import chances

    return _each(partial(_summarised, chances), groups, priors)


@udf([ARMS, PRIOR], f"struct({_ARM}, {_CHANCES}, low double, high double, variance double, noisy_lift double)[]")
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

    def draw(group: pa.StructArray, prior: Fields, key: int) -> pa.StructArray:
        return _summarised(partial(draws, rng=np.random.default_rng(key)), group, prior)

    return _each(draw, groups, priors, keys)


def _each(function: Callable[..., pa.StructArray], *arguments: Column) -> pa.ListArray:
    """Calls `function` on each row, and makes a list of the structs that it returns."""

    def cells(column: Column) -> Iterator[Any]:
        return (cell.values if isinstance(cell, pa.ListScalar) else cell.as_py() for cell in column)

    structs = [function(*row) for row in zip(*map(cells, arguments), strict=True)]
    return as_lists(pa.concat_arrays(structs), np.array([len(each) for each in structs]))


def _field(structs: pa.StructArray, name: str) -> Any:
    return values(structs.field(name))


def _lineups(group: pa.StructArray) -> Lineups:
    starts = np.flatnonzero(_field(group, "position") == 1)
    seen = [_field(group, name) for name in ("units", "signed_estimate", "steady_error")]
    seen += [_field(group, name)[starts] for name in ("plan_share", "start_day", "team_number")]
    return Lineups(np.diff(starts, append=len(group)), _field(group, "is_control")[starts], *seen)


def _components(prior: Prior, **keys: int) -> pa.StructArray:
    """A struct for each component, which repeats `keys` and the prior's traits."""
    count = len(prior.weight)
    columns = {name: as_column(np.full(count, key, np.int32)) for name, key in keys.items()}
    columns |= {name: as_column(np.full(count, getattr(prior, name), float)) for name in _COMPONENTS + _NUMBERS}
    for name in _LISTS:
        columns[name] = as_lists(np.tile(getattr(prior, name), count), np.full(count, len(getattr(prior, name))))
    return pa.StructArray.from_arrays(list(columns.values()), list(columns))


def _summarised(summary: Any, group: pa.StructArray, given: Fields) -> pa.StructArray:
    """What `summary` says of each arm, beside the arm's keys."""
    arrays: Fields = {name: np.array([each[name] for each in given["components"]], float) for name in _COMPONENTS}
    arrays |= {name: np.array(given[name], float) for name in _LISTS}
    prior = Prior(**arrays, **{name: given[name] for name in _NUMBERS})
    keys = {name: _field(group, name) for name in ("lineup", "replicate", "position")}
    return as_structs(keys | summarise(_lineups(group), prior, summary))
