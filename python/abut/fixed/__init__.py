"""Contacts, rays and scenes in Q32.32, correctly rounded, for programs that must agree to the bit.

Every number here, in and out, is a raw value: an integer that stands for raw / 2**32, as in
`abut query --fixed`. So a radius of 1 is `ONE`, and one of 0.3 is `from_float(0.3)`.
"""

from abut._pickling import publish as _publish
from abut.fixed import _shapes
from abut.fixed._casts import RayHit, ShapeHit, cast_ray, cast_shape
from abut.fixed._contacts import (
    AnchorPair,
    Contact,
    Manifold,
    PatchContact,
    Proximity,
    contact,
    contacts,
    manifold,
    parse_query,
    patch_contact,
    proximity,
    support_contact,
)
from abut.fixed._frames import Anchor, Pose, compose_rotations, inverse_rotation, rotate
from abut.fixed._mesh import Mesh, read_mesh
from abut.fixed._numbers import (
    MAX,
    MIN,
    ONE,
    PI,
    absolute,
    add,
    cross,
    divide,
    dot,
    from_float,
    from_integer,
    from_text,
    length,
    multiply,
    negate,
    normalized,
    sqrt,
    subtract,
    to_float,
    to_text,
)
from abut.fixed._scene import Scene, ScenePair
from abut.fixed._shapes import *  # noqa: F403
from abut.fixed._slide import Slide, slide

__all__ = [
    "Anchor", "AnchorPair", "Contact", "MAX", "MIN", "Manifold", "ONE", "PI", "PatchContact",
    "Pose", "Proximity", "absolute", "add", "compose_rotations", "contact", "cross", "divide",
    "dot", "from_float", "from_integer", "from_text", "inverse_rotation", "length", "manifold",
    "multiply", "negate", "normalized", "parse_query", "patch_contact", "proximity", "rotate",
    "sqrt", "subtract", "support_contact", "to_float", "to_text",
]  # fmt: skip
__all__ += [
    "Mesh", "RayHit", "Scene", "ScenePair", "ShapeHit", "cast_ray", "cast_shape", "contacts",
    "read_mesh",
]  # fmt: skip
__all__ += ["Slide", "slide"]
__all__ += _shapes.__all__

_publish(globals())
