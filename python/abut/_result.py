"""Answers, read in place from the library's structs.

A subclass of Result lists its fields in the order of the C++ struct, and they are laid out as a C++
compiler would. One answer is the struct's bytes, and a batch is an array with a row of bytes for
each. Nothing is converted until it is asked for.
"""

import copy
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from abut import _core
from abut._arguments import Data, Dimensions, Floats, read_only
from abut._columns import Columns, columns_of, from_first_version
from abut._pickling import State, Stored

T = TypeVar("T")
R = TypeVar("R", bound="Result")


def _aligned(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


def brief(value: object) -> str:
    """A short form of a number or an array, for a repr."""
    if isinstance(value, np.ndarray):
        if value.size <= 24:
            return repr(value.tolist())
        if value.ndim > 1:
            return f"<{' x '.join(map(str, value.shape))} array>"
        return f"[{', '.join(map(repr, value[:3].tolist()))}, ..., {value[-1].item()!r}]"
    return repr(value.value if isinstance(value, StrEnum) else value)


class Field(Generic[T]):
    """A member that is a number or an array of numbers."""

    name = ""
    offset = 0
    _if_not_stored: Callable[[Columns], Any] | None = None

    def __init__(self, doc: str, dtype: DTypeLike, shape: Dimensions = ()) -> None:
        self.doc = doc
        self.dtype = np.dtype(dtype)
        self.shape = shape
        self.alignment = self.dtype.itemsize
        self.size = self.dtype.itemsize * math.prod(shape)

    def one(self, result: "Result", data: bytes) -> Any:
        array = np.ndarray(self.shape, self.dtype, bytearray(data), self.offset)
        return array if self.shape else array.item()

    def many(self, result: "Result", rows: NDArray[np.uint8]) -> Any:
        part = rows[..., self.offset : self.offset + self.size]
        column = part.view(self.dtype).reshape(rows.shape[:-1] + self.shape)
        if self.dtype.kind == "f" and result._found is not None and not result._found.all():
            column = column.copy()
            column[~result._found] = np.nan
        return column

    def if_not_stored(self, value: Callable[[Columns], Any]) -> Self:
        """For a field that older pickles lack: what gives it from the fields that they have.

        It gives one value or an array of N, names for a choice, and a dict of such for a struct.
        """
        self._if_not_stored = value
        return self

    def column_in(self, columns: Columns) -> Any:
        name = self.name.lstrip("_")
        if name not in columns and self._if_not_stored is not None:
            return self._if_not_stored(columns)
        return columns[name]

    def stored(self, part: NDArray[np.uint8]) -> Any:
        """The stored form of this field's bytes in N rows."""
        return self.dtype.str, part.tobytes()

    def fill(self, part: NDArray[np.uint8], column: Any) -> None:
        """Writes a column of values to this field's bytes in N rows."""
        numbers = part.view(self.dtype)
        (numbers if self.shape else numbers[:, 0])[...] = column

    def read(self, result: "Result") -> Any:
        data = result._data
        if isinstance(data, bytes):
            return self.one(result, data)
        columns = vars(result)
        if self.name not in columns:
            column = self.many(result, data)
            columns[self.name] = read_only(column) if isinstance(column, np.ndarray) else column
        return columns[self.name]

    def descriptor(self, owner: type) -> object:
        """What takes the field's place in its class."""
        return property(self.read, doc=self.doc)

    if TYPE_CHECKING:

        def __get__(self, result: "Result", owner: type) -> T: ...


class Real(Field[Any]):
    """A float, or an array of N."""

    def __init__(self, doc: str) -> None:
        super().__init__(doc, np.float64)

    def descriptor(self, owner: type) -> object:
        """A loop over single queries reads little else, so this takes the shortest way."""
        return _core.make_real_property(owner, self.name, self.doc, self.offset, self.read)


class Index(Field[Any]):
    """An int, or an array of N."""

    def __init__(self, doc: str, dtype: DTypeLike = np.int64) -> None:
        super().__init__(doc, dtype)


class Flag(Field[Any]):
    """A bool, or an array of N."""

    def __init__(self, doc: str) -> None:
        super().__init__(doc, np.bool_)


class Vector(Field[Floats]):
    """An array of coordinates, or N rows of them."""

    def __init__(self, doc: str, shape: Dimensions = (3,)) -> None:
        super().__init__(doc, np.float64, shape)


def chosen(members: Sequence[StrEnum], data: Data) -> Any:
    """The member that one byte stands for, or an array of strings for rows of one byte."""
    if isinstance(data, bytes):
        return members[data[0]]
    return np.array([member.value for member in members])[data[..., 0]]


class Choice(Field[Any]):
    """A member of an enumeration, or an array of N strings, which compare equal to members."""

    def __init__(self, doc: str, members: Sequence[StrEnum]) -> None:
        super().__init__(doc, np.uint8)
        self.members = tuple(members)

    def one(self, result: "Result", data: bytes) -> Any:
        return self.members[data[self.offset]]

    def many(self, result: "Result", rows: NDArray[np.uint8]) -> Any:
        column = chosen(self.members, rows[..., self.offset : self.offset + 1])
        column[~result.found] = ""
        return column

    def stored(self, part: NDArray[np.uint8]) -> Any:
        return tuple(member.value for member in self.members), part.tobytes()

    def fill(self, part: NDArray[np.uint8], column: Any) -> None:
        names = np.broadcast_to(column, len(part))
        matches = np.array([names == member.value for member in self.members])
        if not matches.any(axis=0).all():
            raise ValueError(f"{self.name} has a value that this abut does not know")
        part[:, 0] = matches.argmax(axis=0)


class Name(Field[Any]):
    """A body's name, or an array of N, which is empty where nothing was found."""

    def __init__(self, doc: str) -> None:
        super().__init__(doc, np.int64)

    def one(self, result: "Result", data: bytes) -> Any:
        return result._names[super().one(result, data)]

    def many(self, result: "Result", rows: NDArray[np.uint8]) -> Any:
        pairs = zip(super().many(result, rows).tolist(), result.found.tolist(), strict=True)
        return np.array([result._names[body] if found else "" for body, found in pairs], str)


class Nested(Field[R]):
    """A member that is a struct, or a short array of structs."""

    def __init__(self, doc: str, kind: type[R], shape: Dimensions = ()) -> None:
        super().__init__(doc, np.uint8, (*shape, kind._size))
        self.kind = kind
        self.alignment = kind._alignment

    def one(self, result: "Result", data: bytes) -> Any:
        if len(self.shape) > 1:
            return self.kind(super().one(result, data))
        return self.kind(data[self.offset : self.offset + self.size])

    def many(self, result: "Result", rows: NDArray[np.uint8]) -> Any:
        inner = self.kind(super().many(result, rows))
        if len(self.shape) == 1:
            inner._found = result._found
        return inner

    def _structs(self, part: NDArray[np.uint8]) -> dict[str, NDArray[np.uint8]]:
        return {str(i): rows for i, rows in enumerate(np.hsplit(part, self.shape[0]))}

    def stored(self, part: NDArray[np.uint8]) -> Any:
        if len(self.shape) == 1:
            return self.kind._stored(part)
        return {key: self.kind._stored(rows) for key, rows in self._structs(part).items()}

    def fill(self, part: NDArray[np.uint8], column: Any) -> None:
        if len(self.shape) == 1:
            self.kind._fill(part, column)
        else:
            for key, rows in self._structs(part).items():
                self.kind._fill(rows, column[key])


class Optional(Field[Any]):
    """A struct and whether it is there: None if not, or in a batch, an answer with `found`."""

    def __init__(self, doc: str, kind: type["Result"]) -> None:
        super().__init__(doc, np.uint8, (kind._size + kind._alignment,))
        self.kind = kind
        self.alignment = kind._alignment

    def one(self, result: "Result", data: bytes) -> Any:
        end = self.offset + self.kind._size
        return self.kind(data[self.offset : end]) if data[end] else None

    def many(self, result: "Result", rows: NDArray[np.uint8]) -> Any:
        return self.kind._maybe(super().many(result, rows))

    def stored(self, part: NDArray[np.uint8]) -> Any:
        return self.kind._stored(part) | {"found": ("|b1", part[:, self.kind._size].tobytes())}

    def fill(self, part: NDArray[np.uint8], column: Any) -> None:
        self.kind._fill(part, column)
        part[:, self.kind._size] = column["found"]


class Result(Stored):
    """One answer, or a batch of N.

    In one answer a field is a Python number or a small array. In a batch it is a read-only array
    with N rows. A batch has a length, and is indexed, sliced, masked and iterated like an array.
    """

    __slots__ = ("_data", "__dict__")
    _version = 2
    _fields: ClassVar[dict[str, Field[Any]]] = {}
    _size: ClassVar[int]
    _alignment: ClassVar[int]
    _found: NDArray[np.bool_] | None = None
    _names: Mapping[int, str] = {}

    def __init_subclass__(cls) -> None:
        """The inherited fields come last: they are those of the struct's last member."""
        super().__init_subclass__()
        fields = {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        fields |= {name: copy.copy(field) for name, field in cls._fields.items()}
        end = 0
        for name, field in fields.items():
            field.name, field.offset = name, _aligned(end, field.alignment)
            end = field.offset + field.size
            setattr(cls, name, field.descriptor(cls))
        cls._fields = fields
        cls._alignment = max(field.alignment for field in fields.values())
        cls._size = _aligned(end, cls._alignment)

    def __init__(self, _data: Data) -> None:
        self._data = _data

    @classmethod
    def _maybe(cls, data: Data | None) -> Any:
        """From a query that may find nothing. Each row of a batch ends with whether it did."""
        if not isinstance(data, np.ndarray):
            return None if data is None else cls(data)
        batch = cls(data[..., : cls._size])
        batch._found = data[..., cls._size].view(np.bool_)
        return batch

    @classmethod
    def _stored(cls, rows: NDArray[np.uint8]) -> dict[str, Any]:
        return {
            name.lstrip("_"): field.stored(rows[:, field.offset : field.offset + field.size])
            for name, field in cls._fields.items()
        }

    @classmethod
    def _fill(cls, rows: NDArray[np.uint8], columns: Columns) -> None:
        for field in cls._fields.values():
            field.fill(rows[:, field.offset : field.offset + field.size], field.column_in(columns))

    @classmethod
    def _public_names(cls) -> list[str]:
        """A private field has a property of the same name."""
        return [name.lstrip("_") for name in cls._fields]

    @classmethod
    def _joined(cls, batches: Sequence[Self]) -> Self:
        whole = cls(np.concatenate([batch._rows() for batch in batches]))
        whole._names = batches[0]._names
        if batches[0]._found is not None:
            whole._found = np.concatenate([batch.found for batch in batches])
        return whole

    def _rows(self) -> NDArray[np.uint8]:
        if isinstance(self._data, bytes):
            raise TypeError(f"this {type(self).__name__} is one answer, not a batch")
        return self._data

    @property
    def is_batch(self) -> bool:
        """Whether this holds N answers, and its fields have N rows."""
        return not isinstance(self._data, bytes)

    @property
    def found(self) -> Any:
        """Which rows hold an answer. Where one query gives None, a row holds NaN, 0 and ""."""
        if isinstance(self._data, bytes):
            return True
        if self._found is None:
            return np.ones(self._data.shape[:-1], np.bool_)
        return read_only(self._found)

    def as_dict(self) -> dict[str, Any]:
        """The fields by name."""
        return {name: getattr(self, name) for name in self._public_names()}

    def __len__(self) -> int:
        return len(self._rows())

    def __bool__(self) -> bool:
        return not self.is_batch or len(self) > 0

    def __getitem__(self, key: Any) -> Any:
        """One answer for an integer, or None if it was not found. Otherwise a smaller batch."""
        rows = self._rows()
        if isinstance(key, str):
            raise TypeError(f"fields are attributes: write .{key}")
        part = rows[(*key, slice(None)) if isinstance(key, tuple) else (key, slice(None))]
        if part.ndim > 1:
            answer = type(self)(part)
            answer._found = None if self._found is None else self._found[key]
        elif self._found is None or self._found[key]:
            answer = type(self)(part.tobytes())
        else:
            return None
        answer._names = self._names
        return answer

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result) or type(other) is not type(self):
            return NotImplemented
        if not np.array_equal(self.found, other.found):
            return False
        return all(map(_same, self.as_dict().values(), other.as_dict().values()))

    def __repr__(self) -> str:
        fields = {"found": self._found} if self._found is not None else {}
        for name, value in self.as_dict().items():
            if not self.is_batch or (isinstance(value, np.ndarray) and value.ndim == 1):
                fields[name] = value
        listed = ", ".join(f"{name}={brief(value)}" for name, value in fields.items())
        if self.is_batch:
            return f"<{len(self)} x {type(self).__name__}{listed and ': '}{listed}>"
        return f"{type(self).__name__}({listed})"

    def _state(self) -> State:
        rows = np.frombuffer(self._data, np.uint8) if isinstance(self._data, bytes) else self._data
        found = None if self._found is None else self._found.tobytes()
        return {
            "shape": rows.shape[:-1],
            "fields": self._stored(rows.reshape(-1, self._size)),
            "found": found,
            "names": {**self._names},
        }

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return state | {"fields": from_first_version(cls._kind, state["fields"])}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        shape = tuple(map(operator.index, state["shape"]))
        rows = np.zeros((*shape, cls._size), np.uint8)
        if count := math.prod(shape):
            cls._fill(rows.reshape(count, -1), columns_of(state["fields"], count))
        answer = cls(rows if shape else rows.tobytes())
        answer._names = state["names"]
        if state["found"] is not None:
            answer._found = np.frombuffer(state["found"], np.bool_).reshape(shape)
        return answer


def _same(a: object, b: object) -> bool:
    if isinstance(a, np.ndarray):
        return np.array_equal(a, np.asarray(b), equal_nan=a.dtype.kind == "f")
    return bool(a == b)
