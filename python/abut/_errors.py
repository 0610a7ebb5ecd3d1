"""The exceptions that abut raises itself. An argument of the wrong type raises TypeError."""

import errno
import os
from pathlib import Path
from typing import Any


class Error(Exception):
    """The base of abut's exceptions."""


class InvalidInput(Error, ValueError):
    """An argument was refused. `field` names it, and `cause` says why."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.field = field
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}"


class FileError(Error, OSError):
    """A file could not be read or written, or was refused.

    `line` counts from 1, and is None for binary data or a fault of the whole file. If the file does
    not exist, the exception is a MissingFileError.
    """

    def __init__(self, path: Path, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.path = self.filename = path
        self.line = line
        self.cause = self.strerror = cause
        self.errno = errno.ENOENT if isinstance(self, FileNotFoundError) else None

    def __str__(self) -> str:
        return f"{self.path}: {'' if self.line is None else f'line {self.line}: '}{self.cause}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.line, self.cause)


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file. It is a FileNotFoundError too."""


def file_error(path: bytes, line: int | None, cause: str) -> FileError:
    # A new file that the disk has no room for does not exist either.
    absences = os.strerror(errno.ENOENT), os.strerror(errno.ENOTDIR)
    is_missing = cause.endswith(absences) and not os.path.exists(path)
    kind = MissingFileError if is_missing else FileError
    return kind(Path(os.fsdecode(path)), line, cause)
