"""Measures of a solid, from its triangles' corners alone (triangles by 3 by 3)."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree


def weld(corners):
    points, faces = np.unique(corners.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)
    return points, faces.reshape(-1, 3)


def components(count, a, b):
    return connected_components(coo_matrix((np.ones(len(a)), (a, b)), shape=(count, count)), directed=False)


def volumes(corners):
    """Of each connected piece."""
    points, faces = weld(corners)
    _, piece = components(len(points), faces.ravel(), np.roll(faces, -1, 1).ravel())
    return np.bincount(piece[faces[:, 0]], np.linalg.det(corners - points.mean(0)) / 6)


def fault(corners):
    """Why it is not a closed, outward manifold once welded by position, or None."""
    points, faces = weld(corners)
    start, end = faces.ravel(), np.roll(faces, -1, 1).ravel()
    sides, backs = start * len(points) + end, end * len(points) + start
    if (start == end).any() or len(np.unique(sides)) < len(sides):
        return "an edge is collapsed, flipped or shared by more than two faces"
    order = np.argsort(sides)
    if not np.array_equal(sides[order], np.sort(backs)):
        return "it has a hole"
    twin = order[np.searchsorted(sides[order], backs)]
    if components(len(sides), np.arange(len(sides)), twin - twin % 3 + (twin + 1) % 3)[0] != len(points):
        return "it is pinched at a point"
    return "a piece faces inward" if (volumes(corners) <= 0).any() else None


def normals(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def crossings(corners):
    """How many times an edge passes through a triangle."""
    points, faces = weld(corners)
    middles = corners.mean(1)
    radii = np.linalg.norm(corners - middles[:, None], axis=2).max(1)
    near = cKDTree(middles).query_ball_point(middles, 2 * radii)
    a, b = np.repeat(np.arange(len(faces)), [len(n) for n in near]), np.concatenate(near)
    low, high = corners.min(1), corners.max(1)
    meet = ((low[a] <= high[b]) & (low[b] <= high[a])).all(1) & (radii[a] >= radii[b])
    a, b, count = np.r_[a[meet], b[meet]], np.r_[b[meet], a[meet]], 0
    for k in range(3):
        ends = faces[a][:, [k, k - 1]]
        apart = (ends[:, :, None] != faces[b][:, None]).all((1, 2))
        p, q, t = points[ends[apart, 0]], points[ends[apart, 1]], corners[b[apart]]
        through = (normals(t) * (p - t[:, 0])).sum(1) * (normals(t) * (q - t[:, 0])).sum(1) < 0
        p, q, t = p[through], q[through], t[through] - p[through, None]
        turns = (np.cross(t, np.roll(t, 1, 1)) * (q - p)[:, None]).sum(2)
        count += int(((turns > 0).all(1) | (turns < 0).all(1)).sum())
    return count


def scatter(corners, count):
    """Points spread by area, with their triangles."""
    random, areas = np.random.default_rng(0), np.linalg.norm(normals(corners), axis=1)
    chosen = random.choice(len(areas), count, p=areas / areas.sum())
    return np.einsum("sk,ska->sa", random.dirichlet(np.ones(3), count), corners[chosen]), chosen


def distances(points, corners):
    """To the nearest of the triangles that lie round each point."""
    marks, owners = scatter(corners, 100000)
    marks, owners = np.r_[marks, corners.mean(1)], np.r_[owners, np.arange(len(corners))]
    t = corners[owners[cKDTree(marks).query(points, 16)[1]].ravel()] - np.repeat(points, 16, 0)[:, None]
    sides, n = np.roll(t, -1, 1) - t, normals(t)
    along = np.clip(-(t * sides).sum(2) / np.maximum((sides**2).sum(2), 1e-30), 0, 1)
    edge = np.linalg.norm(t + along[..., None] * sides, axis=2).min(1)
    over = ((np.cross(t, sides) * n[:, None]).sum(2) > 0).all(1)
    plane = np.abs((t[:, 0] * n).sum(1)) / np.maximum(np.linalg.norm(n, axis=1), 1e-30)
    return np.where(over, plane, edge).reshape(-1, 16).min(1)
