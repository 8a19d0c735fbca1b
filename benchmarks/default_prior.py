"""Fits the scale of the default prior to public experiments.

    python -m benchmarks.default_prior UPWORTHY_REPORT ASOS_REPORT

Each report counts equally. The best scale is `PUBLIC_SCALE` in overlift/stats/smooth.py.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import duckdb
import numpy as np
from scipy.stats import norm

from overlift.engine.results import open_history
from overlift.stats import priors, smooth
from overlift.text.output import print_rows

SCALES = (-2, -1.6, -1.2, -0.8, -0.4, 0, 0.4)
Z_SCORES = """
    select (other.estimate - first.estimate) / sqrt(first.standard_error ^ 2 + other.standard_error ^ 2) as z
    from estimates as first
    inner join estimates as other on first.lineup = other.lineup and first.position = 1 and other.position > 1
    semi join trusted_experiments on first.experiment = trusted_experiments.experiment
    where first.standard_error + other.standard_error > 0
"""


def fits(*reports: duckdb.DuckDBPyConnection) -> dict[float, float]:
    """For each of SCALES, the mean log likelihood of the z-score of each arm against its experiment's first."""
    samples = [np.asarray(each.sql(Z_SCORES).fetchnumpy()["z"])[:, None] for each in reports]
    found = {}
    for scale in SCALES:
        with patch.object(smooth, "PUBLIC_SCALE", scale):
            prior = priors.default_prior.__wrapped__()
        law = norm(prior.centre / prior.typical_error, np.hypot(1, prior.spread / prior.typical_error))
        found[float(scale)] = float(np.mean([np.log(law.pdf(z) @ prior.weight).mean() for z in samples]))
    return found


if __name__ == "__main__":
    found = fits(*(open_history(Path(each)) for each in sys.argv[1:]))
    print_rows([{"scale": scale, "log likelihood": fit} for scale, fit in found.items()], "table")
