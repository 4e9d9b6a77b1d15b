"""Runs the rigger's own analysis on a mesh, through probe.c."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
MOST_NODES, NODE_FEATURES, CIRCLES = 160, 72, 3  # as in limb_graph.h and description.h
CONTENDERS, BOND_FEATURES = 6, 40  # as in evidence.h
CUE_COUNT = 6  # as in creature.h


class Soup(ctypes.Structure):
    _fields_ = [
        ("points", ctypes.c_void_p),
        ("corners", ctypes.c_void_p),
        ("point_count", ctypes.c_int),
        ("triangle_count", ctypes.c_int),
    ]


class ShapeProbe(ctypes.Structure):
    _fields_ = [
        ("soup", Soup),
        ("axes", ctypes.c_void_p),
        ("view_count", ctypes.c_int),
        ("node_count", ctypes.c_int),
        ("spread", ctypes.c_float),
        ("balls", ctypes.c_void_p),
        ("circles", ctypes.c_void_p),
        ("features", ctypes.c_void_p),
        ("mirrors", ctypes.c_void_p),
    ]


class BondProbe(ctypes.Structure):
    _fields_ = [
        ("soup", Soup),
        *((name, ctypes.c_void_p) for name in ("positions", "tips", "parents", "chosen")),
        ("joint_count", ctypes.c_int),
        ("chosen_count", ctypes.c_int),
        ("contenders", ctypes.c_void_p),
        ("features", ctypes.c_void_p),
    ]


class CueProbe(ctypes.Structure):
    _fields_ = [("soup", Soup), ("cues", ctypes.c_void_p)]


@dataclass
class Graph:
    spread: float
    balls: np.ndarray  # (N, 4)
    circles: np.ndarray  # (CIRCLES, N, N)
    features: np.ndarray  # (views, N, NODE_FEATURES)
    mirrors: np.ndarray  # (views, N)


@cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL(str(ROOT / "build" / "libsinew-probe.so"))


def describe(points: np.ndarray, triangles: np.ndarray, views: np.ndarray) -> Graph:
    """Each view is a (3, 3) matrix whose rows are left, up and forward."""
    points, axes = np.ascontiguousarray(points, np.float32), np.ascontiguousarray(views, np.float32)
    triangles = np.ascontiguousarray(triangles, np.int32)
    balls = np.empty((MOST_NODES, 4), np.float32)
    circles = np.empty(CIRCLES * MOST_NODES**2, np.float32)
    features = np.empty((len(views) * MOST_NODES, NODE_FEATURES), np.float32)
    mirrors = np.empty(len(views) * MOST_NODES, np.int32)
    soup = Soup(points.ctypes.data, triangles.ctypes.data, len(points), len(triangles))
    outputs = (each.ctypes.data for each in (balls, circles, features, mirrors))
    probe = ShapeProbe(soup, axes.ctypes.data, len(views), 0, 0, *outputs)
    if not library().sinew_probe_shape(ctypes.byref(probe)) & 1:
        raise ValueError("the mesh could not be analysed")
    n, rows = probe.node_count, len(views) * probe.node_count
    return Graph(
        probe.spread,
        balls[:n],
        circles[: CIRCLES * n * n].reshape(CIRCLES, n, n),
        features[:rows].reshape(len(views), n, -1),
        mirrors[:rows].reshape(len(views), n),
    )


def bonds(
    points: np.ndarray,
    triangles: np.ndarray,
    joints: np.ndarray,
    tips: np.ndarray,
    parents: np.ndarray,
    chosen: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For each chosen point, the joints that contend for it, and their features."""
    points, joints, tips = (np.ascontiguousarray(each, np.float32) for each in (points, joints, tips))
    triangles, parents, chosen = (np.ascontiguousarray(each, np.int32) for each in (triangles, parents, chosen))
    contenders = np.empty((len(chosen), CONTENDERS), np.int32)
    features = np.zeros((len(chosen), CONTENDERS, BOND_FEATURES), np.float32)
    soup = Soup(points.ctypes.data, triangles.ctypes.data, len(points), len(triangles))
    inputs = (each.ctypes.data for each in (joints, tips, parents, chosen))
    probe = BondProbe(soup, *inputs, len(joints), len(chosen), contenders.ctypes.data, features.ctypes.data)
    if not library().sinew_probe_bonds(ctypes.byref(probe)) & 1:
        raise ValueError("the mesh could not be analysed")
    return contenders, features


def creature_cues(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    points, triangles = np.ascontiguousarray(points, np.float32), np.ascontiguousarray(triangles, np.int32)
    cues = np.zeros(CUE_COUNT, np.float32)
    probe = CueProbe(Soup(points.ctypes.data, triangles.ctypes.data, len(points), len(triangles)), cues.ctypes.data)
    if not library().sinew_probe_cues(ctypes.byref(probe)) & 1:
        raise ValueError("the mesh could not be analysed")
    return cues
