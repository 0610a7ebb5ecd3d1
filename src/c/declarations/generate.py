"""Writes abut.f90 and Abut.cs. Usage: generate.py INCLUDE_FOLDER OUTPUT_FOLDER"""

import sys
from pathlib import Path

from csharp import csharp_declarations
from fortran import fortran_module
from header import Interface

include_folder, output_folder = map(Path, sys.argv[1:])
interface = Interface()
interface.read(include_folder / "abut/abut.h", include_folder)
(output_folder / "abut.f90").write_text(fortran_module(interface), encoding="utf-8")
(output_folder / "Abut.cs").write_text(csharp_declarations(interface), encoding="utf-8")
