"""Drawings as tables, and a construction of their points that shares nothing with the product."""

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation


def points(*rows):
    return pd.DataFrame(np.array(rows, dtype=float), columns=["x", "y", "z", "radius"][: len(rows[0])])


def moves(*rows):
    """(feed, rotation, angle) for each bend, and last the tail's feed."""
    return pd.DataFrame(
        [*rows[:-1], (rows[-1], np.nan, np.nan)], columns=["feed", "rotation", "angle"], dtype=float
    )


def corners(table, radius):
    place, direction, axis, found, before = np.zeros(3), np.eye(3)[0], np.eye(3)[2], [np.zeros(3)], 0
    for feed, rotation, angle in table.fillna(0).to_numpy():
        tangent = radius * np.tan(np.radians(angle) / 2)
        found.append(place := place + (before + feed + tangent) * direction)
        axis = Rotation.from_rotvec(rotation * direction, degrees=True).apply(axis)
        direction, before = Rotation.from_rotvec(angle * axis, degrees=True).apply(direction), tangent
    return np.array(found)


def random_moves(bends, seed):
    rows = np.random.default_rng(seed).uniform([40, -180, 3], [300, 180, 160], (bends, 3))
    rows[0, 1] = 0
    return moves(*rows, 80)


def misfit(found, wanted):
    """The largest distance between like points, at the best fit."""
    found, wanted = (each - each.mean(axis=0) for each in (np.asarray(found), np.asarray(wanted)))
    return np.linalg.norm(Rotation.align_vectors(wanted, found)[0].apply(found) - wanted, axis=1).max()
