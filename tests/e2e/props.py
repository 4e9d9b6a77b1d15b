"""Small props, built of convex pieces."""

import itertools

import numpy as np
from scipy.spatial import ConvexHull


def box(centre, half):
    return np.array(list(itertools.product((-1, 1), repeat=3))) * np.array(half) + centre


def wheel(centre, radius=0.3, half=0.08):
    turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    return np.array([[x, radius * np.cos(a), radius * np.sin(a)] for x in (-half, half) for a in turn]) + centre


def table():
    legs = [box((x, 0.35, z), (0.03, 0.35, 0.03)) for x in (-0.6, 0.6) for z in (-0.3, 0.3)]
    return [box((0, 0.72, 0), (0.7, 0.03, 0.4)), *legs]


def cart():
    """Its body, then its four wheels."""
    return [box((0, 0.55, 0), (0.5, 0.25, 1.1)), *(wheel((x, 0.3, z)) for x in (-0.56, 0.56) for z in (-0.7, 0.7))]


def write_obj(path, pieces, apart=False):
    """With `apart`, each piece is an object: piece0, piece1 and so on."""
    lines, first = [], 1
    for number, points in enumerate(pieces):
        lines += [f"o piece{number}"] * apart + ["v %f %f %f" % tuple(point) for point in points]
        hull = ConvexHull(points)
        for face, plane in zip(hull.simplices, hull.equations):
            a, b, c = points[face]
            lines.append("f %d %d %d" % tuple(first + face[::1 if np.cross(b - a, c - a) @ plane[:3] > 0 else -1]))
        first += len(points)
    path.write_text("\n".join(lines) + "\n")
    return path
