"""make_seeds.py FOLDER: writes seeds to FOLDER/NAME/ and a dictionary to FOLDER/NAME.dict."""

import io
import json
import struct
import sys
import zipfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "cli"))

import make_mesh_files as meshes  # noqa: E402
import scene_formats  # noqa: E402

NUMBERS = """0 -0 -1 1e308 1e-320 1e150 1e-150 1e100 1e30 nan inf 1,5 1D3 3.0 \u22121 255 65536
2147483648 4294967295 4294967296 9223372036854775807 -9223372036854775808 18446744073709551615"""
MARKS = [
    b"\r\n",
    b"\r",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\xfe\xff",
    b"\x1a",
    b"\\\n",
    b"\0\0\xc0\x7f",
]
SHAPES = """point segment triangle hull sphere box capsule cylinder cone circle_slab capsule_slab
prism half_space ellipsoid type points footprint half_extents radii radius length height
half_thickness axis normal position quat_wxyz quat_xyzw"""
JSON = r"null true [] {} [0,0,0] [1,0,0,0] NaN -Infinity \u0000 \ud800 /* */ // "
COLLADA = """<node> </node> <instance_node <instance_geometry <instance_controller url="#g" <p> </p>
<ph> <h> </h> <vcount> polylist polygons tristrips trifans convex_mesh convex_hull_of= matrix rotate
skew lookat translate scale <asset> </asset> <unit meter= up_axis X_UP offset= stride= count=
<!-- --> <![CDATA[ ]]> &#0; %20"""
WORDS = {
    "stl": "solid endsolid facet endfacet normal outer loop endloop vertex color",
    "obj": "v vn vt vp f fo l p o g s usemtl mtllib curv surf cstype # / //",
    "ply": """ply format ascii binary_little_endian binary_big_endian comment obj_info element
        vertex face tristrips property list vertex_indices vertex_index end_header char uchar short
        ushort int uint float double int8 uint8 int16 uint16 int32 uint32 int64 float32 float64""",
    "off": "OFF COFF NOFF CNOFF STOFF 4OFF nOFF BINARY #",
    "curve": '# open u v x y ; , " sep=',
    "poses": 'x y z qw qx qy qz u v angle time pos_x orientation.w degrees # ; , " sep=',
    "query": JSON + " ".join(f'"{key}"' for key in f"id a b {SHAPES}".split()),
    "scene": JSON
    + " ".join(
        f'"{key}"'
        for key in f"""version metres_per_unit bodies exclude exclude_groups note name mesh scale
        shape group cube.off a b anchor_a anchor_b collision_free constraints contact_distance drag
        dynamic friction gravity mass max_length min_length motion restitution sensor sleeping
        static time_step velocity {SHAPES}""".split()
    ),
    "gltf": JSON
    + " ".join(
        f'"{key}"'
        for key in """scene scenes nodes children mesh meshes primitives attributes POSITION indices
        mode targets weights skin skins joints inverseBindMatrices matrix translation rotation scale
        accessors bufferView byteOffset byteStride byteLength componentType count normalized sparse
        values extensions extensionsRequired KHR_mesh_quantization EXT_mesh_gpu_instancing
        TRANSLATION ROTATION SCALE filter OCTAHEDRAL QUATERNION EXPONENTIAL INDICES""".split()
    )
    + " 5120 5121 5122 5123 5125 5126",
    "dae": COLLADA,
    "zae": COLLADA,
    "3mf": """<model <object </object> <component <item <vertex <triangle <!-- --> unit= id= name=
        objectid= transform= p:path= Type= Target= &amp; &quot; micron inch type="other" <volume
        <part firstid= lastid= subtype= modifier_part requiredextensions=""",
}

CURVES = [
    "0 0\n1 0\n1 1\n\n# open\n2 2\n3 2.5\n",
    "Outline\nu,v\n0,0\n1e1,0\n5,5\n,\n",
    'sep=;\r\n"x";"y"\r\n0,5;1\r\n2;3,25\r\n# open;\r\n',
    "id\tx [mm]\ty [mm]\n1\t0\t0\n2\t1\t1\n",
    "(0, 0)\n[1, 2]\n",
]
POSES = [
    "0,0,0\n1,2,3\n",
    "x,y,z,qw,qx,qy,qz\n0,0,0,1,0,0,0\n1,2,3,0.5,0.5,0.5,0.5\n",
    "# time tx ty tz qx qy qz qw\n0.1 1 2 3 0 0 0 1\n",
    'sep=;\r\n"note";"X";"Y";"Z"\r\n"a;""b";0,5;1;2\r\n',
    "u\tv\tangle\n1\t2\t0.5\n",
]


def mesh_seeds(extension):
    solid = meshes.make_solid(0)
    files = (file for family in meshes.FAMILIES for file in family(solid))
    return [file.content for file in files if file.name.lower().endswith(extension)]


def query_seeds():
    """For each kind of number, the shortest reference case of each type."""
    for name in ("convex.jsonl", "fixed.jsonl"):
        lines = sorted((TESTS / "cases" / name).read_text().splitlines(), key=len, reverse=True)
        for case in {case["a"]["type"]: case for case in map(json.loads, lines)}.values():
            yield json.dumps({key: case[key] for key in ("id", "a", "b")})
    yield '{"a":{"type":"ellipsoid","radii":[1,2,3]},"b":{"type":"sphere","radius":1}}'


def scene_seeds():
    yield (TESTS / "cli" / "scene-version-1" / "scene.json").read_text()
    yield (TESTS.parent / "examples" / "cradle.json").read_text()
    yield '{"version": 1, "bodies": [{"mesh": "cube.off"}]}'
    for query in query_seeds():
        yield json.dumps({"version": 1, "bodies": [{"shape": json.loads(query)["a"]}]})


def samples(pattern):
    return [path.read_bytes() for path in sorted((TESTS / "cli" / "scene-formats").glob(pattern))]


def archive_seeds(pattern):
    """Each archive, and its members as the target takes them."""
    for packed in samples(pattern):
        yield packed
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            names = [name for name in archive.namelist() if not name.endswith(".png")]
            yield b"\0".join(name.encode() + b"\0" + archive.read(name) for name in names)


def in_two_encodings(texts):
    return [*texts, *(text.encode("utf-16") for text in texts)]


def seeds():
    return {name: mesh_seeds("." + name) for name in ("stl", "obj", "ply", "off")} | {
        "curve": in_two_encodings(CURVES),
        "poses": in_two_encodings(POSES),
        "query": query_seeds(),
        "scene": scene_seeds(),
        "state": [(TESTS / "sim" / "state-version-1.abutsim").read_bytes()],
        "gltf": [*samples("*.gl*"), scene_formats.gltf_of(**scene_formats.RICH_GLTF)],
        "dae": [*samples("*.dae"), scene_formats.RICH_COLLADA],
        "zae": [
            *archive_seeds("*.zae"),
            b"\0".join([b"c_lib.dae", *samples("c_lib.dae"), b"a.dae", *samples("other-file.dae")])
            + b"\0manifest.xml\0<dae_root>a.dae</dae_root>",
        ],
        "3mf": archive_seeds("*.3mf"),
    }


def dictionary(name):
    if name == "state":
        return [struct.pack("<d", x) for x in (0, 1, -1, 1e30, 1e-30, 1e69, 5e-324, 1e200)]
    return [word.encode() for word in f"{WORDS[name]} {NUMBERS}".split()] + MARKS


def main():
    folder = Path(sys.argv[1])
    for name, contents in seeds().items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(contents):
            data = content.encode() if isinstance(content, str) else content
            (folder / name / str(number)).write_bytes(data)
        entries = ("".join(f"\\x{byte:02x}" for byte in word) for word in dictionary(name))
        (folder / f"{name}.dict").write_text("".join(f'"{entry}"\n' for entry in entries))


if __name__ == "__main__":
    main()
