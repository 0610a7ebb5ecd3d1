"""The form of abut's pickles, which every later release must open.

A pickle is a call of `restore` with a kind, a version and a state. The state holds only built-in
types and other objects of abut's. Arrays are stored as their little-endian bytes, so a pickle does
not depend on NumPy's version. The names of this module, of `restore` and of the kinds are fixed.
"""

from types import FunctionType
from typing import Any, ClassVar, Self, TypeAlias

from abut._errors import InvalidInput

State: TypeAlias = dict[str, Any]

_CLASSES: dict[str, type["Stored"]] = {}


class Stored:
    """An object that pickles. Its kind is its class's public name, such as "fixed.Sphere"."""

    __slots__ = ()
    _kind: ClassVar[str]
    _version: ClassVar[int] = 1

    def __init_subclass__(cls) -> None:
        package, *inner = cls.__module__.split(".")
        if package == "abut":
            cls._kind = ".".join([*inner[:-1], cls.__name__])
            _CLASSES[cls._kind] = cls

    def _state(self) -> State:
        raise NotImplementedError

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls(**state)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self._kind, self._version, self._state())


class Value(Stored):
    """An immutable object, equal to another of its kind that was made from the same numbers."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: make another")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def _set(self, **attributes: object) -> None:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value) or other._kind != self._kind:
            return NotImplemented
        return self is other or self._state() == other._state()

    def __hash__(self) -> int:
        return hash(tuple(self._state().values()))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def restore(kind: str, version: int, state: State) -> Stored:
    cls = _CLASSES.get(kind)
    if cls is None or version > cls._version:
        known = "no such kind" if cls is None else f"versions up to {cls._version}"
        raise InvalidInput(
            "pickle",
            f"holds a {kind} of version {version}, and this abut knows {known}: upgrade abut",
        )
    try:
        return cls._from_state(state)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InvalidInput("pickle", f"holds a damaged {kind}: {error}") from error


def publish(namespace: dict[str, Any]) -> None:
    """Gives a package's public classes and functions its name, for pickles, reprs and help."""
    for name in namespace["__all__"]:
        if isinstance(namespace[name], type | FunctionType):
            namespace[name].__module__ = namespace["__name__"]
