#!/usr/bin/env python3
"""Write one small solid in the many ways that exporters and people save meshes.

    make_mesh_files.py FOLDER [--seed N]

FOLDER gets the mesh files and manifest.json, which maps each file name to a "note" and to either
{"facets", "bounds_min", "bounds_max", "area"} or {"error": what the message must make clear}.

The expected values follow three rules:
  * "facets" counts triangles as the file has them: degenerate and repeated ones count, and a
    polygon with n corners counts n - 2.
  * The bounds cover the vertices that facets use, and no others.
  * Coordinates are read as doubles. Each is written without rounding, so the bounds are exact.
"""

import argparse
import codecs
import json
import math
import random
import struct
from pathlib import Path
from typing import NamedTuple

NAN = float("nan")


# The solid


class Mesh(NamedTuple):
    vertices: list  # (x, y, z)
    triangles: list  # triples of indices into vertices
    polygons: list  # the same surface as four- and eight-cornered faces

    def corners(self):
        return [[self.vertices[i] for i in triangle] for triangle in self.triangles]

    def moved(self, offset):
        return self._replace(
            vertices=[tuple(x + dx for x, dx in zip(v, offset, strict=True)) for v in self.vertices]
        )


def make_solid(seed):
    """A sheared U-channel with unequal arms: 16 vertices, 28 triangles.

    No corner of a U sees all the others, so every triangle fan over an end face has the wrong
    area. Coordinates are multiples of 1/32 below 100, which floats, "%f" and "%e" hold exactly.
    Every x is negative and every z positive, so the bounds show a lost sign or a stray (0, 0, 0).
    """
    rng = random.Random(seed)

    def pick(low, high):  # Only random() is promised to stay the same across Python versions.
        return low + int(rng.random() * (high - low + 1))

    x1 = pick(2, 4)
    x2 = x1 + pick(5, 9)
    x3 = x2 + pick(5, 7)
    floor = pick(2, 4)
    left = floor + pick(7, 11)
    right = left + pick(2, 6)
    length = pick(9, 25)
    outline = [
        (0, 0), (x3, 0), (x3, right), (x2, right), (x2, floor), (x1, floor), (x1, left), (0, left),
    ]  # fmt: skip
    cap = [(0, 1, 4), (1, 2, 3), (1, 3, 4), (0, 4, 5), (0, 5, 6), (0, 6, 7)]

    xy, yz, zx = pick(1, 3), pick(1, 3), pick(1, 3)
    dx, dy, dz = -pick(300, 400), -pick(10, 60), pick(20, 200)
    vertices = [
        ((8 * x + xy * y + dx) / 32, (8 * y + yz * z + dy) / 32, (8 * z + zx * x + dz) / 32)
        for z in (0, length)
        for x, y in outline
    ]

    n = len(outline)
    sides = [(i, (i + 1) % n, (i + 1) % n + n, i + n) for i in range(n)]
    triangles = [(c, b, a) for a, b, c in cap] + [(a + n, b + n, c + n) for a, b, c in cap]
    for a, b, c, d in sides:
        triangles += [(a, b, c), (a, c, d)]
    polygons = [tuple(reversed(range(n))), tuple(range(n, 2 * n))] + sides
    return Mesh(vertices, triangles, polygons)


def area_vector(a, b, c):
    u = [q - p for p, q in zip(a, b, strict=True)]
    v = [q - p for p, q in zip(a, c, strict=True)]
    return [(u[i] * v[j] - u[j] * v[i]) / 2 for i, j in ((1, 2), (2, 0), (0, 1))]


def unit_normal(corners):
    vector = area_vector(*corners)
    length = math.hypot(*vector) or 1.0
    return [x / length for x in vector]


def measure(mesh):
    points = [point for corners in mesh.corners() for point in corners]
    return {
        "facets": len(mesh.triangles),
        "bounds_min": [min(axis) for axis in zip(*points, strict=True)],
        "bounds_max": [max(axis) for axis in zip(*points, strict=True)],
        "area": math.fsum(math.hypot(*area_vector(*corners)) for corners in mesh.corners()),
    }


# Writers


def join(values, number=str):
    return " ".join(number(value) for value in values)


def text(lines):
    return "".join(line + "\n" for line in lines)


def crlf(content):
    return content.replace("\n", "\r\n")


def three_digit_exponent(x):
    mantissa, exponent = f"{x:e}".split("e")
    return f"{mantissa}e{int(exponent):+04d}"


def fortran_double(x):
    return f"{x:.15E}".replace("E", "D")


def decimal_comma(x):
    return f"{x:f}".replace(".", ",")


def bare_point(x):
    """1.5 as 15.E-1 when positive, -1.5 as -.15E1."""
    digits = f"{round(abs(x) * 10**5):d}"
    return f"{digits}.E-5" if x >= 0 else f"-.{digits}E{len(digits) - 5}"


def ascii_stl(mesh, name="channel", number="{:e}".format, normals=()):
    """`normals` replaces the text of the first few normals."""
    lines = [f"solid {name}".rstrip()]
    for i, corners in enumerate(mesh.corners()):
        normal = normals[i] if i < len(normals) else join(unit_normal(corners), number)
        lines += [f"  facet normal {normal}", "    outer loop"]
        lines += [f"      vertex {join(point, number)}" for point in corners]
        lines += ["    endloop", "  endfacet"]
    return text(lines + [f"endsolid {name}".rstrip()])


def binary_stl(mesh, header=b"channel", count=None, attribute=0, normals=()):
    """`count` replaces the facet count, and `normals` the first few normals."""
    data = header.ljust(80) + struct.pack("<I", len(mesh.triangles) if count is None else count)
    for i, (a, b, c) in enumerate(mesh.corners()):
        normal = normals[i] if i < len(normals) else unit_normal((a, b, c))
        data += struct.pack("<12fH", *normal, *a, *b, *c, attribute)
    return data


def obj_vertices(vertices, number=str, suffix=""):
    return text(f"v {join(vertex, number)}{suffix}" for vertex in vertices)


def obj_faces(faces, corner="{}"):
    return text("f " + join((i + 1 for i in face), corner.format) for face in faces)


def obj(mesh):
    return obj_vertices(mesh.vertices) + obj_faces(mesh.triangles)


def counted_faces(faces, suffix=""):
    return text(f"{len(face)} {join(face)}{suffix}" for face in faces)


def off(vertices, faces, magic="OFF\n", vertex_suffix="", face_suffix=""):
    return (
        f"{magic}{len(vertices)} {len(faces)} 0\n"
        + text(join(vertex) + vertex_suffix for vertex in vertices)
        + counted_faces(faces, face_suffix)
    )


def ply_header(encoding, *elements):
    """Each element is (name, count, properties)."""
    lines = ["ply", f"format {encoding} 1.0", "comment a U-channel"]
    for name, count, properties in elements:
        lines += [f"element {name} {count}"] + [f"property {p}" for p in properties]
    return text(lines + ["end_header"])


FLOAT_XYZ = ["float x", "float y", "float z"]
DOUBLE_XYZ = ["double x", "double y", "double z"]
INDICES = ["list uchar int vertex_indices"]


def ascii_ply(vertices, faces, xyz=FLOAT_XYZ, indices=INDICES):
    header = ply_header("ascii", ("vertex", len(vertices), xyz), ("face", len(faces), indices))
    return header + text(map(join, vertices)) + counted_faces(faces)


def binary_ply(mesh, order="<", double=False, vertex_count=None):
    header = ply_header(
        "binary_little_endian" if order == "<" else "binary_big_endian",
        ("vertex", vertex_count or len(mesh.vertices), DOUBLE_XYZ if double else FLOAT_XYZ),
        ("face", len(mesh.triangles), INDICES),
    )
    return (
        header.encode()
        + b"".join(struct.pack(order + ("3d" if double else "3f"), *v) for v in mesh.vertices)
        + b"".join(struct.pack(order + "B3i", 3, *t) for t in mesh.triangles)
    )


def scanner_ply(mesh):
    """Other data around everything that matters. The first byte after the header is a line feed."""
    header = ply_header(
        "binary_little_endian",
        ("vertex", len(mesh.vertices), ["uchar intensity", *FLOAT_XYZ, "double quality"]),
        ("edge", 1, ["int vertex1", "int vertex2"]),
        ("face", len(mesh.triangles), ["short label", *INDICES, "list uchar float texcoord"]),
    )
    return (
        header.encode()
        + b"".join(struct.pack("<B3fd", 10, *v, 0.75) for v in mesh.vertices)
        + struct.pack("<2i", 0, 1)
        + b"".join(struct.pack("<hB3iB6f", 7, 3, *t, 6, 0, 0, 1, 0, 0, 1) for t in mesh.triangles)
    )


# The files


class Good(NamedTuple):
    name: str
    note: str
    content: object  # bytes, or a str to be saved as UTF-8
    mesh: Mesh = None  # what the file holds, when that is not the solid itself


class Broken(NamedTuple):
    name: str
    note: str
    content: object
    error: str


MAP_OFFSET = (500000.1, 4649776.2, 300.3)


def ascii_stl_files(solid):
    plain = ascii_stl(solid)
    first, rest = solid.triangles[:11], solid.triangles[11:]
    dirty = solid._replace(triangles=first + [(0, 0, 1), (2, 2, 2), first[3]] + rest)
    not_numbers = [
        join([word] * 3) for word in ("nan", "-nan(ind)", "1.#QNAN0", "-1.#IND00", "inf")
    ]

    yield Good("ascii.stl", "the textbook form", plain)
    yield Good(
        "ascii-crlf.stl",
        "Windows: CRLF and three-digit exponents",
        crlf(ascii_stl(solid, number=three_digit_exponent)),
    )
    yield Good("ascii-cr.stl", "classic Mac OS line ends", plain.replace("\n", "\r"))
    yield Good("ascii-bom.stl", "UTF-8 byte order mark", codecs.BOM_UTF8 + plain.encode())
    yield Good(
        "ascii-utf16le.stl",
        "redirected with > in Windows PowerShell",
        codecs.BOM_UTF16_LE + crlf(plain).encode("utf-16-le"),
    )
    yield Good("ASCII-UPPER.STL", "upper-case keywords and extension", plain.upper())
    yield Good(
        "ascii-tabs.stl",
        "tabs, blank lines, and white space before 'solid'",
        "\n " + plain.replace(" ", "\t").replace("endfacet\n", "endfacet \n\n"),
    )
    yield Good("ascii-fortran.stl", "D exponents", ascii_stl(solid, number=fortran_double))
    yield Good("ascii-plus.stl", "leading plus signs", ascii_stl(solid, number="{:+E}".format))
    yield Good("ascii-comma.stl", "decimal commas", ascii_stl(solid, number=decimal_comma))
    yield Good(
        "ascii-no-endsolid.stl", "ends after a whole facet", plain[: plain.index("endsolid")]
    )
    yield Good("ascii-no-newline.stl", "no name, no final newline", ascii_stl(solid, "").rstrip())
    yield Good(
        "ascii-nan-normals.stl",
        "normals that are not numbers, as C libraries print them",
        ascii_stl(solid, normals=not_numbers),
    )
    yield Good(
        "ascii-three-solids.stl",
        "named patches as for OpenFOAM, one of them empty",
        ascii_stl(solid._replace(triangles=first), "inlet")
        + ascii_stl(solid._replace(triangles=[]), "unused")
        + ascii_stl(solid._replace(triangles=rest), "walls"),
    )
    yield Good(
        "ascii-odd-name.stl",
        "the solid's name has spaces, keywords and Latin-1",
        ascii_stl(solid, "Gehäuse vertex 1 2 3 facet test").encode("latin-1"),
    )
    yield Good(
        "ascii-degenerate.stl", "two flat facets and a repeated one", ascii_stl(dirty), dirty
    )


def binary_stl_files(solid):
    plain = binary_stl(solid)
    solid_header = binary_stl(solid, b"solid channel")
    flipped = [t[::-1] if i % 3 == 0 else t for i, t in enumerate(solid.triangles)]
    sloppy = solid._replace(triangles=flipped[:-2])

    yield Good("binary.stl", "the textbook form", plain)
    yield Good(
        "binary-solid-header.STL", "SolidWorks: the header starts with 'solid'", solid_header
    )
    yield Good(
        "binary-solid-header-trailing.stl",
        "starts with 'solid', and a final CRLF spoils the size test",
        solid_header + b"\r\n",
    )
    yield Good(
        "binary-colour.stl",
        "colours in the header and the attribute field; NaN and zero normals",
        binary_stl(
            solid,
            b"COLOR=\x7f\x7f\x7f\xff MATERIAL=",
            attribute=0xFC1F,
            normals=[(NAN, NAN, NAN), (0, 0, 0)],
        ),
    )
    yield Good("binary-padded.stl", "zeros after the last facet", plain.ljust(2048, b"\0"))
    yield Good(
        "binary-count-0.stl", "streamed, the count never filled in", binary_stl(solid, count=0)
    )
    yield Good("binary-open.stl", "a hole, and mixed winding", binary_stl(sloppy), sloppy)
    yield Good(
        "Träger 部品 (rev 2).final.stl", "a file name with spaces, dots and non-ASCII", plain
    )


def obj_files(solid):
    plain = obj(solid)
    vertices, faces = obj_vertices(solid.vertices), obj_faces(solid.triangles)
    far = solid.moved(MAP_OFFSET)

    yield Good(
        "groups.obj",
        "objects, groups, v/vt/vn and v//vn corners, a material library that is not there",
        "mtllib not shipped.mtl\no channel\n"
        + vertices
        + "vt 0.5 0.5\nvn 0 0 1\ng ends\nusemtl steel\ns off\n"
        + obj_faces(solid.triangles[:12], "{}/1/1")
        + "g sides\nusemtl paint\ns 1\n"
        + obj_faces(solid.triangles[12:], "{}//1"),
    )
    yield Good(
        "negative-indices.obj",
        "indices count back from the latest vertex",
        "".join(obj_vertices(corners) + "f -3 -2 -1\n" for corners in solid.corners()),
    )
    yield Good("concave.obj", "quads and concave polygons", vertices + obj_faces(solid.polygons))
    yield Good(
        "continuations.obj",
        "Rhino: lines continued with a backslash, and CRLF",
        crlf(vertices + text(f"f {a + 1} {b + 1} \\\n {c + 1}" for a, b, c in solid.triangles)),
    )
    yield Good(
        "by-hand.obj",
        "comments after data, indentation, tabs, no final newline",
        "# v 99 99 99\n\n"
        + vertices.replace("v ", "  v\t").replace("\n", "  # corner\n")
        + "#f 1 2 3\n"
        + faces.replace("\n", " # 1 2 3\n", 1).rstrip(),
    )
    yield Good(
        "vertex-colours.obj",
        "r g b after each vertex; numbers like 15.E-1 and -.15E1",
        obj_vertices(solid.vertices, bare_point, " 0.8 0.1 0.1") + faces,
    )
    yield Good(
        "loose-geometry.obj",
        "a line, a point and an unused vertex outside the solid",
        plain + "v 90 90 90\nv -90 0 0\nv 0 -90 0\nl 1 17\np 18\n",
    )
    yield Good(
        "bom.obj", "a byte order mark before the first 'v'", codecs.BOM_UTF8 + plain.encode()
    )
    yield Good("utf16be.obj", "big-endian UTF-16", codecs.BOM_UTF16_BE + plain.encode("utf-16-be"))
    yield Good("map-coordinates.obj", "far from the origin: needs doubles", obj(far), far)


def ply_files(solid):
    far = solid.moved(MAP_OFFSET)
    old = ascii_ply(
        solid.vertices,
        solid.triangles,
        ["float32 x", "float32 y", "float32 z"],
        ["list uint8 int32 vertex_index"],
    )

    yield Good("ascii.ply", "the textbook form", ascii_ply(solid.vertices, solid.triangles))
    yield Good(
        "ascii-old.ply",
        "sized type names, 'vertex_index', a header line with no keyword, trailing spaces, CRLF",
        old.replace("comment a", "Created by hand: a").replace("\n", " \r\n"),
    )
    yield Good(
        "concave.ply", "quads and concave polygons", ascii_ply(solid.vertices, solid.polygons)
    )
    yield Good("little-endian.ply", "binary", binary_ply(solid))
    yield Good("big-endian.ply", "binary, the other byte order", binary_ply(solid, ">"))
    yield Good(
        "double.ply", "binary doubles, far from the origin", binary_ply(far, double=True), far
    )
    yield Good(
        "extra-properties.ply",
        "other properties and elements; the data starts with a line feed byte",
        scanner_ply(solid),
    )


def off_files(solid):
    vertices, triangles = solid.vertices, solid.triangles

    yield Good(
        "comments.off",
        "comments before 'OFF' and after data, blank lines",
        off(vertices, triangles, "# made with CGAL\n\nOFF\n# counts\n", " #red", "\n"),
    )
    yield Good(
        "colours.off",
        "COFF, with colours after vertices and faces",
        off(vertices, triangles, "COFF\n", " 192 192 192 255", " 0.9 0 0"),
    )
    yield Good("glued-counts.off", "ModelNet: 'OFF16 28 0'", off(vertices, triangles, "OFF"))
    yield Good("concave.off", "quads and concave polygons", off(vertices, solid.polygons))


LFS_POINTER = f"""\
version https://git-lfs.github.com/spec/v1
oid sha256:{"5e" * 32}
size 1484
"""

HTML_PAGE = """\
<!DOCTYPE html>
<html>
<head><title>404 Not Found</title></head>
<body><h1>Not Found</h1><p>The requested URL was not found on this server.</p></body>
</html>
"""


def broken_files(solid):
    stl_lines = ascii_stl(solid).splitlines()
    nan_vertex = solid._replace(vertices=[(NAN, 0.0, 1.0)] + solid.vertices[1:])

    yield Broken("broken-empty.stl", "no bytes", b"", "the file is empty")
    yield Broken(
        "broken-truncated-binary.stl",
        "a cut download whose header starts with 'solid'",
        binary_stl(solid, b"solid channel")[: 84 + 50 * 17 + 20],
        "truncated: it declares 28 facets and holds 17",
    )
    yield Broken(
        "broken-truncated-ascii.stl",
        "cut after the second vertex of a facet",
        text(stl_lines[:75]),
        "the file ends inside a facet, at line 75",
    )
    yield Broken(
        "broken-truncated.ply",
        "the last faces are missing",
        binary_ply(solid)[:-30],
        "truncated: it declares 28 faces and holds 25",
    )
    yield Broken(
        "broken-nan-vertex.stl",
        "binary, with a NaN coordinate",
        binary_stl(nan_vertex),
        "facet 0 has a coordinate that is not finite",
    )
    yield Broken(
        "broken-überlauf.stl",
        "Fortran printed asterisks for a number too wide for its field",
        text(stl_lines[:10] + ["      vertex 1.0 ******** 2.0"] + stl_lines[11:]),
        "line 11: '********' is not a number",
    )
    yield Broken(
        "broken-index.obj",
        "a face uses a vertex that does not exist",
        obj(solid) + "f 1 2 17\n",
        "line 45: vertex 17 is used, and there are 16",
    )
    yield Broken(
        "broken-zero-based.obj",
        "a script counted vertices from 0",
        obj_vertices(solid.vertices) + text(f"f {join(t)}" for t in solid.triangles),
        "line 17: index 0, and OBJ counts from 1",
    )
    yield Broken(
        "broken-one-based.off",
        "a script counted vertices from 1",
        off(solid.vertices, [[i + 1 for i in t] for t in solid.triangles]),
        "vertex 16 is used, and the last is 15",
    )
    yield Broken(
        "broken-huge-count.stl",
        "must fail at once, without reserving memory for the count",
        binary_stl(solid, count=4_000_000_000),
        "it declares 4000000000 facets and holds 28",
    )
    yield Broken(
        "broken-huge-count.ply",
        "must fail at once, without reserving memory for the count",
        binary_ply(solid, vertex_count=4_000_000_000),
        "it declares 4000000000 vertices, more than the file can hold",
    )
    yield Broken(
        "broken-point-cloud.ply",
        "a valid scan with no faces",
        ply_header("ascii", ("vertex", 16, FLOAT_XYZ)) + text(map(join, solid.vertices)),
        "it has points but no faces",
    )
    yield Broken(
        "broken-lfs-pointer.stl",
        "cloned without Git LFS",
        LFS_POINTER,
        "it is a Git LFS pointer, not the mesh: run 'git lfs pull'",
    )
    yield Broken(
        "broken-web-page.obj",
        "a failed download",
        HTML_PAGE,
        "it is an HTML page, not a mesh",
    )


FAMILIES = (ascii_stl_files, binary_stl_files, obj_files, ply_files, off_files, broken_files)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where to write; made if missing")
    parser.add_argument("--seed", type=int, default=0, help="changes the solid (default: 0)")
    args = parser.parse_args()

    solid = make_solid(args.seed)
    args.folder.mkdir(parents=True, exist_ok=True)
    manifest = {}
    for family in FAMILIES:
        for file in family(solid):
            data = file.content.encode() if isinstance(file.content, str) else file.content
            (args.folder / file.name).write_bytes(data)
            if isinstance(file, Broken):
                manifest[file.name] = {"note": file.note, "error": file.error}
            else:
                manifest[file.name] = {"note": file.note, **measure(file.mesh or solid)}

    (args.folder / "manifest.json").write_bytes(json.dumps(manifest, indent=1).encode() + b"\n")
    broken = sum("error" in entry for entry in manifest.values())
    print(f"wrote {len(manifest) - broken} good and {broken} broken files to {args.folder}")


if __name__ == "__main__":
    main()
