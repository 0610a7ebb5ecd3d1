"""Every direction at which the support of two bodies' sum may be least.

They need not be unit, and each is to be tried with both signs.
"""

from itertools import product

from bodies import ACTIVE, AXES, TIE, basis, norm, unit
from gmpy2 import sqrt
from polynomials import (
    COS,
    NOISE,
    SIN,
    WEIGHT,
    cos_sin,
    poly_mix,
    poly_mul,
    poly_square,
    projective_roots,
)
from vectors import add, cross, dot, mix, neg, reject


def ridge_crossings(first, second):
    w = cross(first.axis, second.axis)
    sine2 = dot(w, w)
    if sine2 <= NOISE:
        return []
    if not first.level and not second.level:
        return [w]
    cosine = dot(first.axis, second.axis)
    foot = mix(
        (first.level - cosine * second.level) / sine2,
        first.axis,
        (second.level - cosine * first.level) / sine2,
        second.axis,
    )
    reach = sqrt(max(0, 1 - dot(foot, foot)) / sine2)
    return [mix(1, foot, reach, w), mix(1, foot, -reach, w)]


def _radial_directions(c, axis):
    """Both unit vectors along c's part perpendicular to the axis; any two if there is no
    such part."""
    radial = reject(c, axis)
    u = unit(radial) if dot(radial, radial) > NOISE else basis(axis)[0]
    return u, neg(u)


def ridge_vertex(ridge, c):
    """Stationary points of n.c along the ridge."""
    spread = sqrt(1 - ridge.level**2) if ridge.level else 1
    return [mix(ridge.level, ridge.axis, spread, u) for u in _radial_directions(c, ridge.axis)]


def ridge_rim(ridge, c, r, a):
    """Stationary points of n.c + r |n x a| along the ridge.

    With t the ridge's tangent they satisfy (c.t)^2 (1 - (n.a)^2) = r^2 (n.a)^2 (t.a)^2, which has
    degree 4 on a great circle and degree 8 on a small one.
    """
    u, v = basis(ridge.axis)
    if ridge.level:
        spread = sqrt(1 - ridge.level**2)
        cos, sin, length2 = COS, SIN, poly_square(WEIGHT)
        n_a = poly_mix(
            ridge.level * dot(ridge.axis, a),
            WEIGHT,
            spread,
            poly_mix(dot(u, a), cos, dot(v, a), sin),
        )
    else:
        cos, sin, length2 = [1, 0], [0, 1], WEIGHT
        n_a = [dot(u, a), dot(v, a)]
    t_c = poly_mix(dot(v, c), cos, -dot(u, c), sin)
    t_a = poly_mix(dot(v, a), cos, -dot(u, a), sin)
    form = poly_mix(
        1,
        poly_mul(poly_square(t_c), poly_mix(1, length2, -1, poly_square(n_a))),
        -r * r,
        poly_square(poly_mul(n_a, t_a)),
    )
    roots = projective_roots(form)
    if not ridge.level:
        return [mix(x, u, y, v) for x, y in roots]
    angles = [cos_sin(x, y) for x, y in roots]
    return [mix(ridge.level, ridge.axis, spread, mix(x, u, y, v)) for x, y in angles]


def vertex_rim(c, r, a):
    """Stationary points of n.c + r |n x a|. With the vertex on the rim they fill an arc, which ends
    at other candidates."""
    return [mix(1, c, r, u) for u in _radial_directions(c, a)]


def rim_rim(c, r1, a1, r2, a2):
    """Stationary points of n.c + r1 |n x a1| + r2 |n x a2|: common normals of two circles.

    With p on the first circle (centred at c), t its tangent and the second circle at the origin,
    (p.t)^2 (|p|^2 - (p.a2)^2) = r2^2 (p.t - (p.a2)(t.a2))^2, which has degree 8.
    """
    u, v = basis(a1)
    p_t = poly_mix(dot(v, c), COS, -dot(u, c), SIN)
    t_a = poly_mix(dot(v, a2), COS, -dot(u, a2), SIN)
    p_a = poly_mix(dot(c, a2), WEIGHT, r1, poly_mix(dot(u, a2), COS, dot(v, a2), SIN))
    p_p = poly_mix(dot(c, c) + r1 * r1, WEIGHT, 2 * r1, poly_mix(dot(u, c), COS, dot(v, c), SIN))
    radial2 = poly_mix(1, poly_mul(p_p, WEIGHT), -1, poly_square(p_a))
    radial_rate = poly_mix(1, poly_mul(p_t, WEIGHT), -1, poly_mul(p_a, t_a))
    form = poly_mix(1, poly_mul(poly_square(p_t), radial2), -r2 * r2, poly_square(radial_rate))
    directions = []
    for root in projective_roots(form):
        cos, sin = cos_sin(*root)
        p, t = add(c, mix(r1 * cos, u, r1 * sin, v)), mix(-sin, u, cos, v)
        spokes = list(_radial_directions(p, a2))
        flat = reject(t, a2)
        if norm(reject(p, a2)) < ACTIVE < norm(flat):
            # p is on the second axis, so the spoke w is fixed by (p + r2 w).t = 0 instead.
            along = -dot(p, t) / (r2 * norm(flat))
            aside = sqrt(max(0, 1 - along * along))
            spokes += [mix(along, unit(flat), s * aside, cross(a2, unit(flat))) for s in (-1, 1)]
        for w in spokes:
            chord = mix(1, p, r2, w)
            # Where the circles meet, the common normal is the cross product of their tangents.
            directions.append(chord if norm(chord) > TIE else cross(t, cross(a2, w)))
    return directions


def candidates(first, second):
    """Yields (family, directions), simplest family first."""
    for kind, n in first.corners + second.corners:
        yield kind, [n]
    for r, s in product(first.ridges, second.ridges):
        yield "-".join(sorted((r.kind, s.kind))), ridge_crossings(r, s)
    on_ridges = [
        (ridge, add(ridge.anchor, centre), radius, other.axis)
        for own, other in ((first, second), (second, first))
        for ridge in own.ridges
        for centre, radius in other.pieces
    ]
    in_cells = [
        (add(c1, c2), r1, r2) for (c1, r1), (c2, r2) in product(first.pieces, second.pieces)
    ]
    for ridge, c, r, _ in on_ridges:
        if not r:
            yield ridge.kind + "-vertex", ridge_vertex(ridge, c)
    for c, r1, r2 in in_cells:
        if not r1 and not r2:
            yield "vertex-vertex", [c] if dot(c, c) > NOISE else AXES
        elif not r1 or not r2:
            yield "vertex-rim", vertex_rim(c, r1 or r2, first.axis if r1 else second.axis)
    for ridge, c, r, a in on_ridges:
        if r:
            yield ridge.kind + "-rim", ridge_rim(ridge, c, r, a)
    for c, r1, r2 in in_cells:
        if r1 and r2:
            yield "rim-rim", rim_rim(c, r1, first.axis, r2, second.axis)
