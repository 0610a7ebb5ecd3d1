"""Writes the C interface as P/Invoke declarations. All structs are blittable, and none unsafe."""

import re
from dataclasses import replace
from html import escape

from header import Declaration, Interface, Variable

TYPES = {
    "size_t": "long", "char": "byte", "int8_t": "sbyte", "uint8_t": "byte", "int16_t": "short",
    "uint16_t": "ushort", "int32_t": "int", "uint32_t": "uint", "int64_t": "long",
    "uint64_t": "ulong",
}  # fmt: skip
KEYWORDS = {
    "as", "base", "byte", "checked", "decimal", "event", "fixed", "in", "interface", "internal",
    "is", "lock", "object", "out", "params", "ref", "string",
}  # fmt: skip

HEAD = """\
// abut for C# in a 64-bit process, made from abut.h. It loads the shared library abut_c.
using System;
using System.Runtime.InteropServices;

namespace Abut {
"""

HELPERS = """
  /// <summary>Throws with abut's message, unless the status is ABUT_OK.</summary>
  public static void Check(int status) {
    if (status != ABUT_OK) throw new AbutException(status, abut_last_error());
  }

  /// <summary>Copies an array that a function has made, and frees it.</summary>
  public static T[] Take<T>(IntPtr array, long count) where T : struct {
    var items = new T[count];
    for (long i = 0; i < count; ++i)
      items[i] = Marshal.PtrToStructure<T>(new IntPtr(array.ToInt64() + i * Marshal.SizeOf<T>()));
    abut_free(array);
    return items;
  }
}

public class AbutException : Exception {
  public readonly int Status;
  public AbutException(int status, string message) : base(message) { Status = status; }
}

}"""

# The structs that stand for arrays of a fixed size, as Long3: each one's element and size.
Rows = dict[str, tuple[str, int]]


def type_of(variable: Variable, rows: Rows) -> str:
    name = TYPES.get(variable.type, variable.type)
    for size in reversed(variable.sizes):
        element = name
        name = f"{name[0].upper()}{name[1:]}{'x' * name[-1].isdigit()}{size}"
        rows[name] = element, size
    return name


def name_of(variable: Variable) -> str:
    return "@" * (variable.name in KEYWORDS) + variable.name


def row_struct(name: str, element: str, size: int) -> list[str]:
    slots = [f"e{i}" for i in range(size)]
    beyond = "default: throw new IndexOutOfRangeException();"
    getters = " ".join(f"case {i}: return e{i};" for i in range(size))
    setters = " ".join(f"case {i}: e{i} = value; break;" for i in range(size))
    return [
        f"public struct {name} {{",
        f"  public {element} {', '.join(slots)};",
        f"  public {name}({', '.join(f'{element} {slot}' for slot in slots)}) {{",
        f"    {' '.join(f'this.{slot} = {slot};' for slot in slots)}",
        "  }",
        f"  public {element} this[int index] {{",
        f"    get {{ switch (index) {{ {getters} {beyond} }} }}",
        f"    set {{ switch (index) {{ {setters} {beyond} }} }}",
        "  }",
        "}",
        "",
    ]


def is_single_input(variable: Variable) -> bool:
    """One value that C reads through a pointer."""
    is_one = not (variable.is_list or variable.is_text or variable.type == "void")
    return is_one and variable.is_const and bool(variable.stars == 1 or variable.sizes)


def parameter(variable: Variable, rows: Rows, single_input: str) -> str:
    kind = type_of(variable, rows)
    if is_single_input(variable):
        kind = single_input.format(kind)
    elif variable.is_text:
        kind = "[MarshalAs(UnmanagedType.LPUTF8Str)] string"
    elif variable.stars == 2:
        kind = "out IntPtr"
    elif variable.type == "void":
        kind = "IntPtr"
    elif variable.is_list:
        kind = f"{kind}[]" if variable.is_const else f"[In, Out] {kind}[]"
    elif variable.stars or variable.sizes:
        kind = f"out {kind}"
    return f"{kind} {name_of(variable)}"


def summary(declaration: Declaration, indent: str) -> list[str]:
    text = escape(" ".join(declaration.doc), quote=False)
    return [f"{indent}/// <summary>{text}</summary>"] * bool(text)


def overloads(function: Declaration, rows: Rows) -> list[str]:
    """One takes the single inputs as values, and one as arrays of one, which may be null.

    Neither uses `in`, with which Mono's compiler passes a temporary wrongly.
    """
    head = function.head
    result = "IntPtr" if head.stars else type_of(head, rows)
    values, references, arrays = (
        [parameter(member, rows, form) for member in function.members]
        for form in ("{}", "ref {}", "{}[]")
    )
    imported = f'  [DllImport(Library, EntryPoint = "{head.name}", ExactSpelling = true)]'
    opening = ["", *summary(function, "  ")]
    direct = [
        *opening,
        imported,
        f"  public static extern {result} {head.name}({', '.join(arrays)});",
    ]
    if values == arrays and not head.is_text:
        return direct

    shown = "string" if head.is_text else result
    passed = (re.sub(r"^(ref |out )?.* ", r"\1", declared) for declared in references)
    call = f"{head.name}_in_c({', '.join(passed)})"
    return [
        *opening,
        f"  public static {shown} {head.name}({', '.join(values)}) =>",
        f"      Marshal.PtrToStringUTF8({call});" if head.is_text else f"      {call};",
        imported,
        f"  static extern {result} {head.name}_in_c({', '.join(references)});",
        *([] if head.is_text else direct),
    ]


def csharp_declarations(interface: Interface) -> str:
    rows: Rows = {}
    lines = [f"public struct {name} {{ public IntPtr handle; }}" for name in interface.handles]
    for struct in interface.structs:
        lines += ["", *summary(struct, ""), f"public struct {struct.head.name} {{"]
        for member in struct.members:
            if member.stars:
                member = replace(member, type="IntPtr")
            lines.append(f"  public {type_of(member, rows)} {name_of(member)};")
        lines.append("}")
    lines += ["", "public static class Native {", '  const string Library = "abut_c";', ""]
    for name, value in interface.constants.items():
        lines.append(f"  public const {'int' if abs(value) < 2**31 else 'long'} {name} = {value};")
    for function in interface.functions:
        lines += overloads(function, rows)
    row_structs = [line for name, row in rows.items() for line in row_struct(name, *row)]
    return "\n".join([HEAD, *row_structs, *lines, HELPERS, ""])
