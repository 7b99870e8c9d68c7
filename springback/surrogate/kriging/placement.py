"""Where the next runs teach a model most."""

from dataclasses import replace

import numpy as np

from springback.arrays import Array
from springback.surrogate.gaussian_process import fit_linked
from springback.surrogate.kriging.fitting import inverse_root
from springback.surrogate.model.dataset import Dataset
from springback.surrogate.model.training import with_estimate


def place_runs(data: Dataset, candidates: Array, visited: Array, count: int) -> list[int]:
    """The candidates that, one after another, remove the most variance from all of them.

    The single least certain point is nearly always a corner, which says little about the rest. `visited`
    holds every run so far, flagged or not, so that a place that gave no usable row is not tried again.
    """
    name = data.main_output
    further, wide = with_estimate(data, name)
    kernel = fit_linked(wide, data.train.outputs[name], bool(further), logarithmic=True).inner.kernel
    # The estimate's own term is left out, as the runs so far have settled it.
    kernel = replace(kernel, trend_sizes=kernel.trend_sizes[: 1 + len(kernel.lengths)])
    x, seen = data.space.encode(candidates), data.space.encode(visited)
    explained = kernel(x, seen) @ inverse_root(kernel(seen, seen), kernel.noise**2)
    covariance = kernel(x, x) - explained @ explained.T
    sound = ~data.space.is_near_defects(candidates)
    is_open = sound.copy()
    chosen = []
    for _ in range(min(count, int(sound.sum()))):
        variances = np.maximum(covariance.diagonal(), 0) + kernel.noise**2
        gains = (covariance[sound] ** 2).sum(axis=0) / variances
        best = int(np.argmax(np.where(is_open, gains, -1)))
        covariance = covariance - np.outer(covariance[best], covariance[best]) / variances[best]
        is_open[best] = False
        chosen.append(best)
    return chosen
