"""An installed, shared abut's Fortran module and C# declarations agree with its library and header.

Usage: check_declarations.py INCLUDE_FOLDER LIBRARY
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

INCLUDE, LIBRARY = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
GENERATOR = Path(__file__).resolve().parents[2] / "src/c/declarations/generate.py"
FORTRAN, CSHARP = INCLUDE / "abut/abut.f90", INCLUDE / "abut/Abut.cs"
HEADERS = "".join(path.read_text() for path in sorted(INCLUDE.glob("abut/c/*.h")))
FIELDS = [
    (struct, field)
    for body, struct in re.findall(r"^typedef struct \w+ \{(.*?)^\} (\w+);", HEADERS, re.M | re.S)
    for field in re.findall(r"(\w+)(?:\[\d+\])*;", re.sub("//.*", "", body))
]
STRUCTS = list(dict.fromkeys(struct for struct, _ in FIELDS))


def output(name, source, *commands):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(source)
        return [subprocess.check_output(each, cwd=folder, text=True) for each in commands][
            -1
        ].split()


def layout_in_c():
    values = [f"sizeof({s})" for s in STRUCTS] + [f"offsetof({s}, {f})" for s, f in FIELDS]
    prints = "".join(f'printf("%zu\\n", {value});\n' for value in values)
    source = f"#include <abut.h>\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n"
    return output("a.c", source, ["cc", f"-I{INCLUDE}", "a.c"], ["./a.out"])


class Declarations(unittest.TestCase):
    def test_both_declare_just_what_the_library_exports(self):
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", LIBRARY], text=True)
        exported = set(re.findall(r" T (abut_\w+)", symbols))
        self.assertIn("abut_body_proximity", exported)
        self.assertEqual(set(re.findall(r"name='(\w+)'", FORTRAN.read_text())), exported)
        self.assertEqual(set(re.findall(r'EntryPoint = "(\w+)"', CSHARP.read_text())), exported)

    def test_fortran_lays_out_each_struct_as_c_does(self):
        lines = ["use abut", *(f"type({s}) :: v_{s}" for s in STRUCTS)]
        lines += [f"print *, c_sizeof(v_{s})" for s in STRUCTS]
        lines += [f"print *, loc(v_{s}%{f}) - loc(v_{s})" for s, f in FIELDS]
        build = ["gfortran", "-ffree-line-length-none", FORTRAN, "a.f90", LIBRARY]
        build += [f"-Wl,-rpath,{LIBRARY.parent}"]
        self.assertEqual(
            output("a.f90", "\n".join([*lines, "end\n"]), build, ["./a.out"]), layout_in_c()
        )

    def test_csharp_lays_out_each_struct_as_c_does(self):
        values = [f"SizeOf<Abut.{s}>()" for s in STRUCTS]
        values += [f'OffsetOf<Abut.{s}>("{f}")' for s, f in FIELDS]
        marshal = "System.Runtime.InteropServices.Marshal"
        prints = "".join(f"System.Console.WriteLine({marshal}.{value});\n" for value in values)
        source = f"class A {{ static void Main() {{\n{prints}}} }}"
        build = ["mcs", "-warnaserror", "a.cs", CSHARP]
        self.assertEqual(output("a.cs", source, build, ["mono", "a.exe"]), layout_in_c())

    def test_the_generator_names_what_it_cannot_carry_over(self):
        for declaration in (
            "ABUT_C_API void abut_a(int count);",
            "ABUT_C_API void abut_a(double);",
            "ABUT_C_API void abut_a(void (*call)(void));",
            "typedef struct abut_a { double x, y; } abut_a;",
            "enum { ABUT_A };",
            "enum { ABUT_A = 1 };\nABUT_C_API void abut_a(void);",
            "#define ABUT_A 0.5",
        ):
            with self.subTest(declaration), tempfile.TemporaryDirectory() as folder:
                Path(folder, "abut").mkdir()
                Path(folder, "abut/abut.h").write_text(declaration + "\n")
                command = [sys.executable, "-B", GENERATOR, folder, folder]
                run = subprocess.run(command, capture_output=True, text=True)
                self.assertEqual(run.returncode, 1)
                self.assertIn("abut.h: " + declaration.split("\n")[-1], run.stderr)


if __name__ == "__main__":
    unittest.main()
