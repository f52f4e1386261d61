"""Shares of simulated runs, printed so that `pytest -rP` lists what was measured."""

import numpy as np


def measured(what, happened):
    share = np.mean(list(happened))
    print(f"{what}: {share:.1%}")
    return share


def coverage(estimates, truth):
    return measured("covered", (not estimate.excludes(truth) for estimate in estimates))
