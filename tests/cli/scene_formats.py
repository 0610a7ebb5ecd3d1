"""One small scene as COLLADA, glTF and 3MF, and the means to make others."""

import base64
import io
import json
import struct
import zipfile

# Each file places the triangle (0, 0, 0), (1, 0, 0), (0, 2, 3) once doubled and moved by 10 along
# X, in a parent that is moved by 5 along Z, and once mirrored in X.
CORNERS = [0, 0, 0, 1, 0, 0, 0, 2, 3]


def collada(up="Z_UP", instance='<instance_geometry url="#g"/>'):
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="inch" meter="0.0254"/><up_axis>{up}</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f" count="9">{" ".join(map(str, CORNERS))}</float_array>
<technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">
<node id="top" name="arm"><translate>0 0 5</translate><node name="a &amp; b">
<translate>10 0 0</translate><scale>2 2 2</scale>{instance}</node></node>
<node name="left"><scale>-1 1 1</scale><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def gltf(indices=(0, 1, 2), uri=None):
    """The description and its buffer."""
    data = struct.pack(f"<9f{len(indices)}I", *CORNERS, *indices)
    scene = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"name": "a & b", "translation": [0, 0, 5], "children": [1]},
            {"mesh": 0, "translation": [10, 0, 0], "scale": [2, 2, 2]},
            {"name": "left", "mesh": 0, "scale": [-1, 1, 1]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5125, "count": len(indices), "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 36},
            {"buffer": 0, "byteOffset": 36, "byteLength": len(data) - 36},
        ],
        "buffers": [{"byteLength": len(data)} | ({"uri": uri} if uri else {})],
    }
    return json.dumps(scene), data


def glb(indices=(0, 1, 2)):
    text, data = gltf(indices)
    text += " " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text.encode()
    chunks += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


MODEL = """<?xml version="1.0"?>
<!-- <model unit="foot"> -->
<model unit='centimeter' xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
<vertex x="0" y="2" z="3"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles>
</mesh></object>
<object id="2" name="a &amp; b"><components>
<component objectid="1" transform="2 0 0 0 2 0 0 0 2 10 0 0"/></components></object>
<object id="3" name="left"><components><component objectid="1"/></components></object>
</resources><build><item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 5"/>
<item objectid="3" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/></build></model>"""

RELATIONS = """<?xml version="1.0"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="r"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"""


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def three_mf(old="", new="", more=None):
    members = {"_rels/.rels": RELATIONS, "3D/3dmodel.model": MODEL.replace(old, new)}
    return zipped(members | (more or {}))


def gltf_of(arrays=(), primitive=None, **fields):
    """Accessor 0 holds CORNERS. Each of `arrays` adds one: (struct's letter, type, numbers)."""
    types = dict(zip("bBhHIf", (5120, 5121, 5122, 5123, 5125, 5126), strict=True))
    widths = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
    data, views, accessors = b"", [], []
    for letter, kind, numbers in [("f", "VEC3", CORNERS), *arrays]:
        packed = struct.pack(f"<{len(numbers)}{letter}", *numbers)
        accessors.append(
            {"bufferView": len(views), "componentType": types[letter], "type": kind}
            | {"count": len(numbers) // widths[kind], "normalized": letter in "bh"}
        )
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data += packed + bytes(-len(packed) % 4)
    uri = "data:application/gltf-buffer;base64," + base64.b64encode(data).decode()
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}} | (primitive or {})]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    return json.dumps(document | fields)


def collada_of(primitives, points=CORNERS, node="", instance=None, libraries=""):
    """The geometry "g" of these points, in one node that starts with `node`."""
    primitives = primitives.replace("@", '<input semantic="VERTEX" source="#v" offset="0"/>')
    return f"""<COLLADA><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f">{" ".join(map(str, points))}</float_array><technique_common>
<accessor source="#f" count="{len(points) // 3}" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
{primitives}</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="s">
<node>{node}{instance or '<instance_geometry url="#g"/>'}</node>
</visual_scene></library_visual_scenes></COLLADA>"""


TRIANGLE = "<triangles>@<p>0 1 2</p></triangles>"

# A morphed triangle: once on a skin, and as two instances, of which one is turned and one mirrored.
RICH_GLTF = {
    "arrays": [
        ("f", "VEC3", [0, 0, 0, 2, 0, 0, 0, 0, 0]),
        ("h", "VEC4", [0, 0, 32767, 32767, 0, 0, 0, 32767]),
        ("f", "VEC3", [1, 1, 1, -1, 1, 1]),
        ("f", "MAT4", [4, 0, 0, 0, 0, 4, 0, 0, 0, 0, 4, 0, 0, -7, 0, 1]),
    ],
    "primitive": {"targets": [{"POSITION": 1}]},
    "nodes": [
        {"mesh": 0, "skin": 0, "weights": [0.5], "translation": [99, 0, 0]},
        {
            "mesh": 0,
            "translation": [0, 7, 0],
            "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": 2, "SCALE": 3}}},
        },
    ],
    "skins": [{"joints": [1], "inverseBindMatrices": 4}],
    "extensionsRequired": ["KHR_mesh_quantization"],
}

# A skin over a morph, which doubles the triangle by adding it to itself.
RICH_COLLADA = collada_of(
    TRIANGLE,
    node="<translate>99 0 0</translate><rotate>0 0 1 9</rotate><skew>9 0 1 0 1 0 0</skew>",
    instance='<instance_controller url="#skin"/>',
    libraries="""<library_controllers><controller id="skin"><skin source="#morph">
<bind_shape_matrix>1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller>
<controller id="morph"><morph source="#g" method="RELATIVE">
<source id="t"><IDREF_array>g</IDREF_array></source>
<source id="w"><float_array id="wa">1</float_array>
<technique_common><accessor source="#wa" count="1"/></technique_common></source>
<targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/>
</targets></morph></controller></library_controllers>""",
)
