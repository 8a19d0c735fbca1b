"""Priors over lifts and what they imply, for SQL. Each row holds a whole group of lineups, as a list."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from overlift.stats.lineups import Lineups, Prior, summarise
from overlift.udfs import as_lists, udf

Columns = dict[str, Any]

_SCALARS = ("typical_baseline", "elasticity", "resolution")
_COMPONENTS = ("centre", "spread", "shared", "weight")
_PRIOR = ", ".join(f"{name} double" for name in _COMPONENTS + _SCALARS)
_ARM = "lineup integer, replicate integer, position integer"
_CHANCES = "estimate double, baseline double, lift double, prob_better double, prob_worse double"
PRIOR = f"struct({_PRIOR})[]"
LINEUPS = f"struct({_ARM}, has_control boolean, units double[], means double[], errors double[])[]"


@udf([LINEUPS, "integer[]"], f"struct(kind_number integer, {_PRIOR})[]")
def fit_priors(groups: pa.ChunkedArray, kinds: pa.ChunkedArray) -> pa.ListArray:
    """The components of a prior for each kind's number, and under -1 for all kinds together."""
    from overlift.stats import priors

    def fit(group: pa.StructArray, numbers: pa.Array) -> Columns:
        fits = priors.fit_priors(_lineups(group), numbers.to_numpy())
        tables = [{"kind_number": np.int32(kind)} | _columns(prior) for kind, prior in fits.items()]
        rows = [np.broadcast_arrays(*table.values()) for table in tables]
        return dict(zip(tables[0], map(np.concatenate, zip(*rows, strict=True)), strict=True))

    return _each(fit, groups, kinds)


@udf([LINEUPS], PRIOR)
def fit_normal_prior(groups: pa.ChunkedArray) -> pa.ListArray:
    from overlift.stats import priors

    return _each(lambda group: _columns(priors.fit_normal_prior(_lineups(group))), groups)


@udf([LINEUPS, PRIOR], f"struct({_ARM}, {_CHANCES})[]")
def posterior_chances(groups: pa.ChunkedArray, priors: pa.ChunkedArray) -> pa.ListArray:
    from overlift.stats.posterior import chances

    return _each(partial(_summarised, chances), groups, priors)


@udf([LINEUPS, PRIOR], f"struct({_ARM}, {_CHANCES}, low double, high double, variance double)[]")
def posterior_intervals(groups: pa.ChunkedArray, priors: pa.ChunkedArray) -> pa.ListArray:
    from overlift.stats.posterior import intervals

    return _each(partial(_summarised, intervals), groups, priors)


@udf([LINEUPS, PRIOR], f"struct({_ARM}, p_value double)[]")
def prior_surprise(groups: pa.ChunkedArray, priors: pa.ChunkedArray) -> pa.ListArray:
    from overlift.stats.predictive import surprise

    return _each(partial(_summarised, surprise), groups, priors)


@udf([LINEUPS, PRIOR, "ubigint"], f"struct({_ARM}, true_mean double, noise double)[]")
def prior_draws(groups: pa.ChunkedArray, priors: pa.ChunkedArray, keys: pa.ChunkedArray) -> pa.ListArray:
    from overlift.stats.predictive import draws

    def draw(group: pa.StructArray, prior: pa.StructArray, key: int) -> Columns:
        return _summarised(partial(draws, rng=np.random.default_rng(key)), group, prior)

    return _each(draw, groups, priors, keys)


@udf(["boolean", "double[]", "double[]", "double[]", "integer"], "double[]")
def hybrid_lift(
    has_control: pa.ChunkedArray,
    units: pa.ChunkedArray,
    means: pa.ChunkedArray,
    errors: pa.ChunkedArray,
    position: pa.ChunkedArray,
) -> pa.Array:
    """The winner's lift and the two ends of its 95% interval, with no prior."""
    from overlift.stats.hybrid import Winner

    rows = zip(*(column.to_pylist() for column in (has_control, units, means, errors, position)), strict=True)
    return pa.array([Winner(*row).hybrid() for row in rows], pa.list_(pa.float64()))


def _each(function: Callable[..., Columns], *arguments: pa.ChunkedArray) -> pa.ListArray:
    """Calls `function` on each row, and makes a list of structs from the columns that it returns."""

    def cells(column: pa.ChunkedArray) -> Iterator[Any]:
        return (cell.values if isinstance(cell, pa.ListScalar) else cell.as_py() for cell in column)

    tables = [function(*row) for row in zip(*map(cells, arguments), strict=True)]
    structs = [
        pa.StructArray.from_arrays([pa.array(x, mask=np.isnan(x)) for x in table.values()], list(table))
        for table in tables
    ]
    return as_lists(pa.concat_arrays(structs), np.array([len(each) for each in structs]))


def _field(structs: pa.StructArray, name: str) -> Any:
    return structs.field(name).to_numpy(zero_copy_only=False)


def _lineups(group: pa.StructArray) -> Lineups:
    lists = (group.field(name).flatten().to_numpy() for name in ("units", "means", "errors"))
    arms = np.diff(group.field("units").offsets.to_numpy()).astype(np.int64)
    return Lineups(arms, _field(group, "has_control"), *lists)


def _columns(prior: Prior) -> Columns:
    names = _COMPONENTS + _SCALARS
    return dict(zip(names, np.broadcast_arrays(*(np.asarray(getattr(prior, n), float) for n in names)), strict=True))


def _summarised(summary: Any, group: pa.StructArray, components: pa.StructArray) -> Columns:
    """A row for the arm at each lineup's position, or for every arm where that is NULL."""
    lineups = _lineups(group)
    prior = Prior(*(_field(components, n) for n in _COMPONENTS), *(_field(components, n)[0] for n in _SCALARS))
    lineup, replicate, wanted = (
        np.repeat(_field(group, name), lineups.arms) for name in ("lineup", "replicate", "position")
    )
    position = (np.arange(len(lineup)) - np.repeat(lineups.starts, lineups.arms) + 1).astype(np.int32)
    columns = {"lineup": lineup, "replicate": replicate, "position": position} | summarise(lineups, prior, summary)
    kept = (wanted == position) | np.isnan(wanted)
    return {name: values[kept] for name, values in columns.items()}
