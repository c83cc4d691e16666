"""The decision regions of linear logits in the plane, as exact polygons."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Limits = tuple[float, float]


def rectangle(across: Limits, up: Limits) -> Array:
    """The four corners, in order."""
    return np.array([(across[i], up[j]) for i, j in [(0, 0), (1, 0), (1, 1), (0, 1)]], dtype=float)


def positive_part(polygon: Array, theta: Array, b: float) -> Array:
    """The corners of that part of a convex polygon in which θ·x + b ≥ 0. There may be none."""
    kept = []
    for here, there in zip(polygon, np.roll(polygon, -1, axis=0)):
        z_here, z_there = theta @ here + b, theta @ there + b
        if z_here >= 0:
            kept.append(here)
        if z_here * z_there < 0:
            kept.append(here + (there - here) * z_here / (z_here - z_there))
    return np.array(kept).reshape(-1, 2)


def regions(W: Array, b: Array, frame: Array) -> list[Array]:
    """For each class, the part of the polygon ``frame`` in which its logit is the largest."""
    found = []
    for k in range(len(W)):
        region = frame
        for rival in range(len(W)):
            region = positive_part(region, W[k] - W[rival], b[k] - b[rival])
        found.append(region)
    return found
