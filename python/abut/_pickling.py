"""The form of abut's pickles, which every later release must open.

A pickle is a call of `restore` with a kind, a version and a state. The state holds only built-in
types and other objects of abut's. Arrays are stored as their little-endian bytes, so a pickle does
not depend on NumPy's version. The names of this module, of its two `restore` functions and of the
kinds are fixed.
"""

from collections.abc import Hashable
from types import FunctionType
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from abut._errors import InvalidInput

State: TypeAlias = dict[str, Any]

_PRIVATE_ATTRIBUTES = ("_native", "_numbers", "_bodies", "_lock")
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

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        """An earlier version's state, in the present form."""
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        stored = self._kind, self._version, self._state()
        base = _CLASSES[self._kind]
        if type(self) is base:
            return restore, stored
        ours = {*_PRIVATE_ATTRIBUTES, *dir(base), *stored[2]}
        added = {
            name: value for name, value in getattr(self, "__dict__", {}).items() if name not in ours
        }
        return restore_subclass, (type(self), added, *stored)


class Value(Stored):
    """An immutable object, equal to another of its kind that was made from the same numbers."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> None:
        """A user's own subclass may add attributes."""
        if type(self) is _CLASSES[self._kind] or hasattr(self, name):
            self.__delattr__(name)
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: make another")

    def _set(self, **attributes: object) -> None:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def _key(self) -> Hashable:
        return tuple(self._state().values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value) or other._kind != self._kind:
            return NotImplemented
        return self is other or self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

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
        return cls._from_state(cls._upgraded(state, version) if version < cls._version else state)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InvalidInput("pickle", f"holds a damaged {kind}: {error}") from error


def restore_subclass(
    cls: type[Stored], added: State, kind: str, version: int, state: State
) -> Stored:
    """For a user's own subclass, with the attributes that it added."""
    base = restore(kind, version, state)
    slots = {name: getattr(base, name) for name in ("_data", "_native") if hasattr(base, name)}
    restored = cls.__new__(cls)
    for name, value in (slots | getattr(base, "__dict__", {}) | added).items():
        object.__setattr__(restored, name, value)
    return restored


def without_negative_zeros(numbers: bytes, dtype: type[np.generic]) -> bytes:
    return np.add(np.frombuffer(numbers, dtype), 0).tobytes()


def publish(namespace: dict[str, Any]) -> None:
    """Gives a package's public classes and functions its name, for pickles, reprs and help."""
    for name in namespace["__all__"]:
        if isinstance(namespace[name], type | FunctionType):
            namespace[name].__module__ = namespace["__name__"]
