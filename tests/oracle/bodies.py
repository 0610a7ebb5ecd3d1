"""Shapes as pieces, ridges and corners, in 1024-bit arithmetic. oracle.py explains the terms."""

from collections import namedtuple
from itertools import product

import exact
import gmpy2
import numpy as np
from gmpy2 import mpfr, sqrt
from vectors import add, apply, cross, dot, mix, mul, neg, reject, sub

gmpy2.get_context().precision = 1024

# Lengths are divided by the query's scale first, so these thresholds are absolute.
TIE = mpfr("1e-90")  # values this close cannot be told apart
ACTIVE = mpfr("1e-70")  # a piece this close to the supporting plane is on it

AXES = [tuple(mpfr(int(i == j)) for j in range(3)) for i in range(3)]


def real(p):
    return tuple(mpfr(x) for x in p)


def norm(p):
    return sqrt(dot(p, p))


def unit(p):
    return mul(1 / norm(p), p)


def basis(axis):
    """Two orthonormal vectors perpendicular to the unit vector `axis`."""
    u = unit(cross(axis, AXES[min(range(3), key=lambda i: abs(axis[i]))]))
    return u, cross(axis, u)


Piece = namedtuple("Piece", "centre radius")
# The circle n.axis = level, along which the shape's support is n.anchor plus a constant.
Ridge = namedtuple("Ridge", "kind axis level anchor")


class Body:
    """A shape's pieces, ridges and corners (face normals and poles, up to sign)."""

    def __init__(self, shape):
        self.ball, self.axis, self.ridges, self.corners = mpfr(0), None, [], []
        if shape.form == "polytope":
            vertices, edges, normals = exact.hull_features(shape.points)
            self.pieces = [Piece(real(p), 0) for p in vertices]
            self.ridges = [Ridge("edge", unit(real(sub(q, p))), 0, real(p)) for p, q in edges]
            self.corners = [("face", unit(real(n))) for n in normals]
            return
        radius, axis = mpfr(shape.radius), unit(real(shape.axis))
        tip = mul(mpfr(shape.half), axis)
        if shape.form == "capsule":
            self.ball = radius
            self.pieces = [Piece(tip, 0)]
            if shape.half:
                self.pieces.append(Piece(neg(tip), 0))
                self.ridges = [Ridge("edge", axis, 0, tip)]
        elif shape.form == "cylinder":
            self.axis = axis
            self.pieces = [Piece(tip, radius), Piece(neg(tip), radius)]
            self.ridges = [Ridge("side", axis, 0, tip)]
        elif shape.form == "cone":
            self.axis = axis
            self.pieces = [Piece(neg(tip), radius)]
            if shape.half:
                self.pieces.append(Piece(tip, 0))
                level = radius / sqrt(radius**2 + 4 * shape.half**2)
                self.ridges = [Ridge("generator", axis, level, tip)]
        else:
            self.axis = AXES[1]
            lift, across = mul(mpfr(shape.half_thickness), self.axis), cross(self.axis, axis)
            signs = list(product((-1, 1), repeat=2))
            self.pieces = [Piece(mix(s, tip, t, lift), radius) for s, t in signs]
            self.ridges = [Ridge("side", self.axis, 0, end) for end in (tip, neg(tip))]
            self.ridges += [
                Ridge("edge", axis, 0, mix(s * radius, across, t, lift)) for s, t in signs
            ]
            self.corners = [("face", across)]
        if self.axis:
            self.corners.append(("pole", self.axis))

    def bounding_radius(self):
        """About the frame's origin; valid before `place`."""

        def reach(piece):
            if not piece.radius:
                return norm(piece.centre)
            return gmpy2.hypot(
                dot(piece.centre, self.axis), norm(reject(piece.centre, self.axis)) + piece.radius
            )

        return self.ball + max(map(reach, self.pieces))

    def place(self, matrix, offset, shrink):
        """Maps x to shrink * (matrix x + offset), for an orthogonal matrix."""

        def point(p):
            return mul(shrink, add(apply(matrix, p), offset))

        self.ball *= shrink
        self.axis = self.axis and apply(matrix, self.axis)
        self.pieces = [Piece(point(c), r * shrink) for c, r in self.pieces]
        self.ridges = [Ridge(kind, apply(matrix, e), k, point(p)) for kind, e, k, p in self.ridges]
        self.corners = [(kind, apply(matrix, n)) for kind, n in self.corners]
        self._centres = np.array([p.centre for p in self.pieces], float)
        self._radii = np.array([p.radius for p in self.pieces], float)
        self._axis = np.array(self.axis or (0, 0, 0), float)

    def _heights(self, n):
        sine = norm(cross(n, self.axis)) if self.axis else 0
        return [dot(n, centre) + radius * sine for centre, radius in self.pieces]

    def support(self, n):
        return self.ball + max(self._heights(n))

    def rough_support(self, directions):
        sines = np.linalg.norm(np.cross(directions, self._axis), axis=1)
        return float(self.ball) + (directions @ self._centres.T + np.outer(sines, self._radii)).max(
            axis=1
        )

    def face(self, n):
        """The set that supports n, as (points, r): their hull grown by r within the
        supporting plane."""
        heights = self._heights(n)
        floor = max(heights) - ACTIVE
        active = [
            Piece(add(c, mul(self.ball, n)), r)
            for (c, r), h in zip(self.pieces, heights, strict=False)
            if h >= floor
        ]
        if self.axis and norm(radial := reject(n, self.axis)) > ACTIVE:
            return [add(c, mul(r, unit(radial))) for c, r in active], 0
        return [c for c, _ in active], max(r for _, r in active)
