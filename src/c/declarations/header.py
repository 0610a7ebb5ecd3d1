"""Reads the C interface from abut.h and what it includes. It refuses all but their plain style."""

import re
from dataclasses import dataclass, field
from pathlib import Path

SCALARS = {"double", "float", "size_t", "char", "void"} | {
    f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
# A pointer is an array if a word of its name is a plural. So are numbers that a function reads, but
# for the optional ones.
ARRAY_WORDS = {"buffer", "mask"}
SINGULAR_WORDS = {"options", "settings", "axis", "is", "has", "fits", "mass", "radius", "status"}
OPTIONAL_NUMBERS = {"tolerance", "max_t"}

VARIABLE = re.compile(r"(const )?(\w+) ?((?:\* ?(?:const ?)?)*)\b(\w+)((?:\[\d*\])*)")
CPLUSPLUS_ONLY = re.compile(r"^#ifdef __cplusplus$.*?^#endif$", re.M | re.S)
NUMBER = r"(?:INT64_C\()?(-?(?:0x[0-9a-fA-F]+|\d+))\)?"


class Refused(Exception):
    """A declaration that has no sure meaning in the other languages."""


@dataclass
class Variable:
    """A field, a parameter, or a function with the type of its result."""

    name: str
    type: str  # a scalar, struct or handle: never a typedef of a scalar
    is_const: bool
    is_handle: bool
    stars: int  # besides the one that makes a handle
    sizes: list[int]
    is_list: bool  # an array of a length that only the caller knows

    @property
    def is_text(self) -> bool:
        return self.type == "char" and self.is_const and self.stars == 1


@dataclass
class Declaration:
    """A function with its parameters, or a struct with its fields."""

    head: Variable
    members: list[Variable]
    doc: list[str]


@dataclass
class Interface:
    constants: dict[str, int] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    structs: list[Declaration] = field(default_factory=list)
    functions: list[Declaration] = field(default_factory=list)
    _types: dict[str, str] = field(default_factory=lambda: {name: name for name in SCALARS})
    _names: set[str] = field(default_factory=set)
    _files: set[Path] = field(default_factory=set)

    def read(self, path: Path, include_folder: Path) -> None:
        if path in self._files:
            return
        self._files.add(path)
        text = CPLUSPLUS_ONLY.sub("", path.read_text(encoding="utf-8"))
        doc: list[str] = []
        pending = ""
        for line in text.splitlines():
            code = line.split("//")[0].strip()
            try:
                if found := re.fullmatch(r'#include "(.+)"', code):
                    self.read(include_folder / found[1], include_folder)
                elif found := re.fullmatch(r"#define (?!ABUT_C_API)(\S+) (.+)", code):
                    self._add_constant(found[1], found[2])
                elif not code and not pending:
                    doc = [*doc, line[4:]] if line.startswith("///") else []
                elif not code.startswith("#"):
                    pending = f"{pending} {code}".strip()
                    if pending.endswith(";") and pending.count("{") == pending.count("}"):
                        self._add(pending[:-1].replace("( ", "("), doc)
                        doc, pending = [], ""
            except Refused as error:
                raise SystemExit(f"{path}: {pending or code}\n  {error}") from None

    def _add(self, code: str, doc: list[str]) -> None:
        if found := re.fullmatch(r"typedef struct (\w+) \1", code):
            if found[1] not in self.handles:
                self.handles.append(self._add_type(found[1]))
        elif found := re.fullmatch(r"typedef struct (\w+) \{(.*);\s*\} \1", code):
            fields = [self._variable(part) for part in found[2].split(";")]
            head = self._variable(f"{self._add_type(found[1])} {found[1]}")
            self.structs.append(Declaration(head, fields, doc))
        elif (found := re.fullmatch(r"typedef (\w+) (\w+)", code)) and found[1] in self._types:
            self._types[found[2]] = self._types[found[1]]
        elif found := re.fullmatch(r"enum \{(.*?),?\s*\}", code):
            for entry in found[1].split(","):
                name, _, value = entry.partition("=")
                self._add_constant(name.strip(), value.strip())
        elif found := re.fullmatch(r"ABUT_C_API ([^(]+)\((.*)\)", code):
            head = self._variable(found[1])
            self._claim(head.name)
            parts = [] if found[2] == "void" else found[2].split(",")
            self.functions.append(Declaration(head, [self._variable(p) for p in parts], doc))
        else:
            raise Refused("it is no handle, struct, enum, typedef of a scalar or function")

    def _claim(self, name: str) -> str:
        if name.lower() in self._names or len(name) > 63:
            raise Refused(f"in Fortran, which ignores case, {name} is taken or too long")
        self._names.add(name.lower())
        return name

    def _add_type(self, name: str) -> str:
        return self._types.setdefault(name, self._claim(name))

    def _add_constant(self, name: str, value: str) -> None:
        if not (found := re.fullmatch(NUMBER, value)):
            raise Refused(f"{name} needs a whole number as its value")
        self.constants[self._claim(name)] = int(found[1], 0)

    def _variable(self, code: str) -> Variable:
        found = VARIABLE.fullmatch(code.strip())
        if not found or found[2] not in self._types:
            raise Refused(f'"{code.strip()}" is not one name of a known type')
        const, kind, pointers, name, brackets = found.groups()
        is_handle = kind in self.handles
        stars = pointers.count("*") - is_handle + (brackets == "[]")
        if is_handle:
            const = "const" in pointers
            is_list = stars == 1 and const
        else:
            words = set(name.split("_")) - SINGULAR_WORDS
            is_plural = any(word.endswith("s") or word in ARRAY_WORDS for word in words)
            is_read = const and self._types[kind] in SCALARS and name not in OPTIONAL_NUMBERS
            is_list = stars == 1 and (is_plural or is_read)
        sizes = [int(size) for size in re.findall(r"\d+", brackets)]
        is_list = bool(is_list) or brackets == "[]"
        return Variable(name, self._types[kind], bool(const), is_handle, stars, sizes, is_list)
