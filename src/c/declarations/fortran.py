"""Writes the C interface as a Fortran 2018 module."""

import textwrap

from header import SCALARS, Declaration, Interface, Variable

HEAD = """\
! abut for Fortran 2018, made from abut.h. Compile it with your own sources, and link abut_c.
module abut
  use, intrinsic :: iso_c_binding
  implicit none
"""

HELPERS = """\
  ! Stops the program with abut's message, unless the status is ABUT_OK.
  subroutine abut_check(status)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int32_t), intent(in) :: status
    if (status == ABUT_OK) return
    write (error_unit, '(2a)') 'abut: ', abut_last_error()
    error stop 1
  end subroutine

  ! A copy of C's text.
  function abut_text(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(start) bind(c)
        import
        type(c_ptr), value :: start
      end function
    end interface
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function
end module"""


def type_of(name: str) -> str:
    if name not in SCALARS:
        return f"type({name})"
    if name == "char":
        return "character(kind=c_char)"
    return f"{'real' if name in ('double', 'float') else 'integer'}(c_{name.removeprefix('u')})"


def shaped(variable: Variable) -> str:
    """Fortran lists the sizes in the other order."""
    sizes = ", ".join(map(str, reversed(variable.sizes)))
    return f"{variable.name}({sizes})" if sizes else variable.name


def field(variable: Variable) -> str:
    if variable.stars:
        return f"type(c_ptr) :: {shaped(variable)} = c_null_ptr"
    if variable.name == "quat_wxyz":
        start = "[1, 0, 0, 0]" + " * ABUT_FIXED_ONE" * (variable.type == "int64_t")
    else:
        start = "0" if variable.type in SCALARS else f"{variable.type}()"
    return f"{type_of(variable.type)} :: {shaped(variable)} = {start}"


def parameter(variable: Variable) -> str:
    """What C takes by address is optional: to leave it out is to pass NULL."""
    if variable.stars == 2:
        return f"type(c_ptr), intent(inout) :: {variable.name}"
    if variable.type == "void":
        return f"type(c_ptr), value :: {variable.name}"
    if not variable.stars and not variable.sizes:
        return f"{type_of(variable.type)}, value :: {variable.name}"
    is_flat = variable.is_list or variable.type == "char"
    name = f"{variable.name}(*)" if is_flat else shaped(variable)
    intent = "in" if variable.is_const else "inout"
    return f"{type_of(variable.type)}, intent({intent}), optional :: {name}"


def result_of(head: Variable) -> str | None:
    return "type(c_ptr)" if head.stars else None if head.type == "void" else type_of(head.type)


def procedure(
    function: Declaration, name: str, result: str | None, suffix: str, body: list[str]
) -> list[str]:
    kind = "function" if result else "subroutine"
    names = ", ".join(member.name for member in function.members)
    opening = f"{kind} {name}({names}){' result(returned)' * bool(result)}{suffix}"
    return [opening, *indented(body), f"end {kind}"]


def interface_body(function: Declaration, name: str) -> list[str]:
    result = result_of(function.head)
    body = ["import", *map(parameter, function.members), *[f"{result} :: returned"] * bool(result)]
    return procedure(function, name, result, f" bind(c, name='{function.head.name}')", body)


def with_fortran_texts(function: Declaration) -> list[str]:
    """A procedure that takes and gives Fortran's texts, whose blanks at the end do not count."""
    head, members = function.head, function.members
    result = "character(:), allocatable" if head.is_text else result_of(head)
    texts = [member.name for member in members if member.is_text]
    body = [parameter(member) for member in members if not member.is_text]
    for name in texts:
        body.append(f"character(*), intent(in), optional :: {name}")
        body.append(f"character(:, c_char), allocatable :: ended_{name}")
    body += [f"{result} :: returned"] * bool(result)
    body += ["interface", *indented(interface_body(function, "in_c")), "end interface"]
    body += [f"if (present({name})) ended_{name} = trim({name}) // c_null_char" for name in texts]
    call = f"in_c({', '.join('ended_' * member.is_text + member.name for member in members)})"
    call = f"abut_text({call})" if head.is_text else call
    body.append(f"returned = {call}" if result else f"call {call}")
    return procedure(function, head.name, result, "", body)


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]


def comment(declaration: Declaration) -> list[str]:
    return ["", *(f"! {line}" for line in declaration.doc)]


def continued(line: str) -> str:
    if len(line) <= 100 or line.lstrip().startswith("!"):
        return line
    return " &\n".join(textwrap.wrap(line, 98, subsequent_indent=" " * 10, break_long_words=False))


def fortran_module(interface: Interface) -> str:
    lines, interfaces, procedures = [], [], []
    for name, value in interface.constants.items():
        kind = "c_int32_t" if abs(value) < 2**31 else "c_int64_t"
        lines.append(f"integer({kind}), parameter :: {name} = {value}_{kind}")
    for name in interface.handles:
        lines += ["", f"type, bind(c) :: {name}", "  type(c_ptr) :: handle = c_null_ptr"]
        lines.append("end type")
    for struct in interface.structs:
        lines += [*comment(struct), f"type, bind(c) :: {struct.head.name}"]
        lines += [*indented([field(member) for member in struct.members]), "end type"]
    for function in interface.functions:
        if any(part.is_text for part in (function.head, *function.members)):
            procedures += comment(function) + with_fortran_texts(function)
        else:
            interfaces += comment(function) + interface_body(function, function.head.name)
    lines += ["", "interface", *indented(interfaces[1:]), "end interface", ""]
    lines = [*indented(lines), "contains", *indented(procedures), ""]
    return "\n".join([HEAD, *map(continued, lines), HELPERS, ""])
