"""Meshes in Q32.32."""

from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from abut import _core, _files, _mesh
from abut._arguments import Integers, PathLike, read_only, shaped, unpacked, wrong_type
from abut._errors import InvalidInput
from abut._pickling import State, Value
from abut.fixed._numbers import raws
from abut.fixed._shapes import Shape

NativeBody: TypeAlias = _core.FixedMesh | _core.FixedShape


class Mesh(Value):
    """A set of triangles in raw values, such as a level. The arguments are as for abut.Mesh.

    It may be open, non-manifold or self-crossing. At a pose its vertices are turned and moved
    exactly. It is immutable, and any number of threads may query it.
    """

    __slots__ = ("_native", "__dict__", "__weakref__")
    _native: _core.FixedMesh

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        inside: str = "inferred",
        part_starts: ArrayLike = (),
    ) -> None:
        options = _mesh.mesh_options(1, None, inside, part_starts)
        points = shaped(vertices, "vertices", (-1, 3), raws)
        self._set(_native=_core.fixed_mesh(points, _mesh._indices(faces, len(points)), options))

    @classmethod
    def _of(cls, native: _core.FixedMesh) -> Self:
        mesh = cls.__new__(cls)
        mesh._set(_native=native)
        return mesh

    @classmethod
    def from_mesh(cls, mesh: _mesh.Mesh) -> Self:
        """The same faces, each coordinate rounded once to the nearest raw value, ties to even."""
        return cls._of(_core.fixed_rounded_mesh(_mesh.native_mesh(mesh)))

    @cached_property
    def vertices(self) -> Integers:
        """A read-only array of raw values, of shape (V, 3)."""
        return read_only(unpacked(self._native.vertices(), (3,), np.int64))

    @cached_property
    def faces(self) -> NDArray[np.uint32]:
        """A read-only array of shape (F, 3)."""
        return read_only(unpacked(self._native.faces(), (3,), np.uint32))

    @property
    def inside(self) -> str:
        """As it was declared: "inferred", "sheet" or "solid"."""
        return _mesh._INSIDES[self._native.inside()]

    @property
    def part_starts(self) -> list[int]:
        """The faces at which another part begins."""
        starts: list[int] = unpacked(self._native.part_starts(), (), np.uint32).tolist()
        return starts

    @property
    def nbytes(self) -> int:
        """What the vertices, the faces and the tree occupy."""
        return self._native.memory_bytes()

    def _state(self) -> State:
        return {
            "vertices": self.vertices.tobytes(),
            "faces": self.faces.tobytes(),
            "inside": self.inside,
            "part_starts": tuple(self.part_starts),
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        vertices = np.frombuffer(state["vertices"], "<i8").reshape(-1, 3)
        faces = np.frombuffer(state["faces"], "<u4").reshape(-1, 3)
        return cls(vertices, faces, inside=state["inside"], part_starts=state["part_starts"])

    def __hash__(self) -> int:
        return hash((len(self.faces), self.vertices[:8].tobytes()))

    def __repr__(self) -> str:
        return f"<fixed.Mesh of {len(self.vertices)} vertices, {len(self.faces)} faces>"


Body: TypeAlias = Mesh | Shape


def native_body(body: object, name: str) -> NativeBody:
    if not isinstance(body, Mesh | Shape):
        advice = "The bodies in raw values are those of abut.fixed"
        if isinstance(body, _mesh.Mesh):
            advice = "Round it with abut.fixed.Mesh.from_mesh"
        raise wrong_type(body, name, "a fixed.Mesh or a fixed.Shape", advice)
    return body._native


def body_of(native: object) -> Body:
    return Mesh._of(native) if isinstance(native, _core.FixedMesh) else Shape._of(native)


def read_mesh(path: PathLike, *, scale: ArrayLike = 1.0, inside: str = "inferred") -> Mesh:
    """`Mesh.from_mesh` of `abut.read_mesh`. `scale` is a plain factor, not a raw value."""
    mesh = _files.read_mesh(path, scale=scale, inside=inside)
    try:
        return Mesh.from_mesh(mesh)
    except InvalidInput as error:
        raise InvalidInput(
            error.field, f"{error.cause}, in {path!s}. Give a smaller scale"
        ) from None
