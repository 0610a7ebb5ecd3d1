"""Binary files that have been handled as text give the right mesh or a refusal, never another."""

import struct
import unittest

from program import ProgramTest
from scene_formats import glb, three_mf

# As a float, 8.625 has the byte of a line feed.
CORNERS = struct.pack("<9f", 0, 0, 0, 8.625, 0, 0, 0, 1200.25, -2.5)
STL = b"exported".ljust(80) + struct.pack("<I", 1) + bytes(12) + CORNERS + bytes(2)
PLY = (
    b"ply\nformat binary_little_endian 1.0\nelement vertex 3\n"
    b"property float x\nproperty float y\nproperty float z\n"
    b"element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    + CORNERS
    + struct.pack("<B3i", 3, 0, 1, 2)
)
CHANGES = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "a last line end": lambda data: data + b"\r\n",
    "a byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "Latin-1 to UTF-8": lambda data: data.decode("latin-1").encode(),
    "replaced bytes": lambda data: data.decode(errors="replace").encode(),
    "UTF-16": lambda data: data.decode("latin-1").encode("utf-16"),
    "cut short": lambda data: data[:-3],
}


class Transfers(ProgramTest):
    def test_no_change_gives_another_mesh(self):
        for name, data in {"a.stl": STL, "a.ply": PLY, "a.glb": glb(), "a.3mf": three_mf()}.items():
            right = self.run_abut("info", self.write(name, data)).stdout
            for change, apply in CHANGES.items():
                with self.subTest(name=name, change=change):
                    run = self.run_abut("info", self.write(name, apply(data)))
                    self.assertIn((run.returncode, run.stdout), [(0, right), (2, "")])

    def test_added_returns_are_told_from_padding(self):
        damaged = self.write("a.stl", CHANGES["CRLF"](STL))
        self.assert_refused(["info", damaged], "written or sent as text")
        for padding in (b"\n", b"\r\n", b"\0"):
            info = self.answer("info", self.write("a.stl", STL + padding))
            self.assertEqual(info["bounds_max"], [8.625, 1200.25, 0])


if __name__ == "__main__":
    unittest.main()
