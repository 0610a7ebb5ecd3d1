"""What the shapes in doubles and those in Q32.32 have in common."""

import inspect
from collections.abc import Hashable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from abut._arguments import Dimensions, floats, shaped
from abut._pickling import State, Value, without_negative_zeros
from abut._result import brief

_DIMENSIONS: dict[str, Dimensions] = {
    **dict.fromkeys(("radius", "length", "height", "half_thickness"), ()),
    **dict.fromkeys(("half_extents", "axis", "normal", "radii", "origin", "direction"), (3,)),
    "footprint": (-1, 2),
    "triangles": (-1, 3, 3),
}


class Described(Value):
    """An immutable object whose fields are the keywords of its constructor."""

    _dtype: ClassVar[type[np.generic]] = np.float64
    _point_count: ClassVar[int] = -1
    _keywords: ClassVar[dict[str, Dimensions]]
    _numbers: bytes

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith("abut.") and "__init__" in vars(cls):
            dimensions = _DIMENSIONS | {"points": (cls._point_count, 3)}
            _, *names = inspect.signature(cls.__init__).parameters
            cls._keywords = {name: dimensions[name] for name in names}

    @staticmethod
    def _read(value: object, name: str) -> NDArray[Any]:
        return floats(value, name)

    def _keep(self, *values: object) -> None:
        """Checks the values' shapes, and makes them the fields."""
        fields = zip(self._keywords.items(), values, strict=True)
        arrays = [shaped(value, name, shape, self._read) for (name, shape), value in fields]
        self._keep_numbers(b"".join(array.tobytes() for array in arrays))

    def _keep_numbers(self, numbers: bytes) -> None:
        self._set(_numbers=numbers)
        rest = np.frombuffer(numbers, self._dtype)
        fixed_sizes = [int(np.prod(shape)) for shape in self._keywords.values() if -1 not in shape]
        list_size = len(rest) - sum(fixed_sizes)
        for name, shape in self._keywords.items():
            part, rest = np.split(rest, [list_size if -1 in shape else int(np.prod(shape))])
            self._set(**{name: part.reshape(shape) if shape else part.item()})

    def _state(self) -> State:
        fields = {name: np.asarray(getattr(self, name), self._dtype) for name in self._keywords}
        return {name: array.tobytes() for name, array in fields.items()}

    def _key(self) -> Hashable:
        return without_negative_zeros(self._numbers, self._dtype)

    @classmethod
    def _from_state(cls, state: State) -> Self:
        fields = cls._keywords.items()
        return cls(*(np.frombuffer(state[name], cls._dtype).reshape(size) for name, size in fields))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={brief(getattr(self, name))}" for name in self._keywords)
        return f"{self._kind}({fields})"


class DescribedShape(Described):
    """A row of the C++ table of shapes, with the native shape that answers queries."""

    __slots__ = ("_native",)
    _native_class: ClassVar[Any]
    _classes: ClassVar[dict[str, Any]]
    _type: ClassVar[str]
    _native: Any

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_type" in vars(cls):
            cls._classes[cls._type] = cls

    def __init__(self) -> None:
        raise TypeError("Shape is only a base: make one such as Sphere or Box")

    def _build(self, *values: object) -> None:
        self._keep(*values)
        self._set(_native=self._native_class(self._type, self._numbers))

    @classmethod
    def _of(cls, native: Any) -> Any:
        kind, numbers = native.description()
        shape = object.__new__(cls._classes[kind])
        shape._keep_numbers(numbers)
        shape._set(_native=native)
        return shape

    def as_dict(self) -> dict[str, Any]:
        """The type and the fields in plain lists, as a query or a scene file has them."""
        fields = {name: np.asarray(getattr(self, name)).tolist() for name in self._keywords}
        return {"type": self._type, **fields}
