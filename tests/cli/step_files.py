"""Writes small STEP assemblies of extruded parts, whose overlaps can be worked out by hand."""

import math
from typing import NamedTuple


class Circle(NamedTuple):
    radius: float
    x: float = 0
    y: float = 0


def rectangle(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def _text(name):
    return "'" + name.replace("'", "''") + "'"


def _list(items):
    return "(" + ",".join(items) + ")"


def _reals(values):
    return _list(f"{value:.17E}" for value in values)


class StepFile:
    """Products are made from the leaves up. A loop is a Circle, or anticlockwise corners."""

    def __init__(self, prefix=".MILLI."):
        self.lines = []
        units = [
            self.add(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({prefix},.METRE.))"),
            self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"),
        ]
        self.space = self.add(
            f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT({_list(units)})"
            "REPRESENTATION_CONTEXT('',''))"
        )
        application = self.add("APPLICATION_CONTEXT('')")
        self.field = self.add(f"PRODUCT_CONTEXT('',{application},'mechanical')")
        self.stage = self.add(
            f"PRODUCT_DEFINITION_CONTEXT('part definition',{application},'design')"
        )
        self.origin = self.frame((0, 0, 0))

    def add(self, entity):
        self.lines.append(f"#{len(self.lines) + 1}={entity};")
        return f"#{len(self.lines)}"

    def point(self, at):
        return self.add(f"CARTESIAN_POINT('',{_reals(at)})")

    def direction(self, along):
        return self.add(f"DIRECTION('',{_reals(along)})")

    def frame(self, at, z=(0, 0, 1), x=(1, 0, 0)):
        axes = f"{self.direction(z)},{self.direction(x)}"
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(at)},{axes})")

    def _vertex(self, at):
        return at, self.add(f"VERTEX_POINT('',{self.point(at)})")

    def _line(self, start, end):
        along = self.direction([b - a for a, b in zip(start[0], end[0], strict=True)])
        vector = self.add(f"VECTOR('',{along},1.)")
        line = self.add(f"LINE('',{self.point(start[0])},{vector})")
        return self.add(f"EDGE_CURVE('',{start[1]},{end[1]},{line},.T.)")

    def _bound(self, forward, backward=(), sense=True):
        edges = [self.add(f"ORIENTED_EDGE('',*,*,{edge},.T.)") for edge in forward]
        edges += [self.add(f"ORIENTED_EDGE('',*,*,{edge},.F.)") for edge in backward]
        loop = self.add(f"EDGE_LOOP('',{_list(edges)})")
        return self.add(f"FACE_BOUND('',{loop},{'.T.' if sense else '.F.'})")

    def _face(self, bounds, surface, sense=True):
        surface = self.add(surface)
        return self.add(f"ADVANCED_FACE('',{_list(bounds)},{surface},{'.T.' if sense else '.F.'})")

    def _round_wall(self, circle, height, is_outer):
        radius, x, y = circle
        rims = []
        for z in (0, height):
            _, vertex = self._vertex((x + radius, y, z))
            curve = self.add(f"CIRCLE('',{self.frame((x, y, z))},{radius:.17E})")
            rims.append([self.add(f"EDGE_CURVE('',{vertex},{vertex},{curve},.T.)")])
        bounds = [self._bound(rims[0], sense=is_outer), self._bound(rims[1], sense=not is_outer)]
        surface = f"CYLINDRICAL_SURFACE('',{self.frame((x, y, 0))},{radius:.17E})"
        return *rims, [self._face(bounds, surface, is_outer)]

    def _flat_walls(self, corners, height, is_outer):
        low, high = ([self._vertex((x, y, z)) for x, y in corners] for z in (0, height))
        steps = [(i, (i + 1) % len(corners)) for i in range(len(corners))]
        below, above = ([self._line(ring[i], ring[j]) for i, j in steps] for ring in (low, high))
        posts = [self._line(*ends) for ends in zip(low, high, strict=True)]
        faces = []
        for i, j in steps:
            (x0, y0), (x1, y1) = corners[i], corners[j]
            plane = self.frame((x0, y0, 0), (y1 - y0, x0 - x1, 0), (0, 0, 1))
            bound = self._bound([below[i], posts[j]], [above[i], posts[i]], is_outer)
            faces.append(self._face([bound], f"PLANE('',{plane})", is_outer))
        return below, above, faces

    def _product(self, name, kind, items):
        product = self.add(f"PRODUCT({_text(name)},{_text(name)},'',({self.field}))")
        version = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        definition = self.add(f"PRODUCT_DEFINITION('design','',{version},{self.stage})")
        shape = self.add(f"{kind}('',{_list([self.origin, *items])},{self.space})")
        subject = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({subject},{shape})")
        return definition, shape

    def part(self, name, height, outline, *holes, sleeve=None):
        """`sleeve` is a Circle, for an open surface of the same height."""
        faces, bottom, top = [], [], []
        for loop in (outline, *holes):
            is_outer = loop is outline
            make = self._round_wall if isinstance(loop, Circle) else self._flat_walls
            below, above, walls = make(loop, height, is_outer)
            faces += walls
            bottom.append(self._bound(below, sense=not is_outer))
            top.append(self._bound(above, sense=is_outer))
        faces.append(self._face(bottom, f"PLANE('',{self.frame((0, 0, 0))})", False))
        faces.append(self._face(top, f"PLANE('',{self.frame((0, 0, height))})"))
        shell = self.add(f"CLOSED_SHELL('',{_list(faces)})")
        solid = self.add(f"MANIFOLD_SOLID_BREP('',{shell})")
        if sleeve is None:
            return self._product(name, "ADVANCED_BREP_SHAPE_REPRESENTATION", [solid])
        sheet = self.add(f"OPEN_SHELL('',{_list(self._round_wall(sleeve, height, True)[2])})")
        surface = self.add(f"SHELL_BASED_SURFACE_MODEL('',({sheet}))")
        return self._product(name, "SHAPE_REPRESENTATION", [solid, surface])

    def reference(self, name, file):
        """A product whose shape is in another file."""
        product = self._product(name, "SHAPE_REPRESENTATION", [])
        kind = self.add("DOCUMENT_TYPE('')")
        document = self.add(f"DOCUMENT_FILE({_text(file)},'','',{kind},'',$)")
        self.add(f"DOCUMENT_REPRESENTATION_TYPE('digital',{document})")
        role = self.add("IDENTIFICATION_ROLE('external document id and location',$)")
        source = self.add("EXTERNAL_SOURCE(IDENTIFIER(''))")
        self.add(
            f"APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT({_text(file)},{role},{source},({document}))"
        )
        self.add(f"APPLIED_DOCUMENT_REFERENCE({document},'',({product[0]}))")
        return product

    def assembly(self, name, *placed):
        """Each of `placed` is (product, position), or (product, position, degrees about Z)."""
        frames = []
        for _, at, *turn in placed:
            angle = math.radians(turn[0] if turn else 0)
            frames.append(self.frame(at, x=(math.cos(angle), math.sin(angle), 0)))
        whole, whole_shape = self._product(name, "SHAPE_REPRESENTATION", frames)
        for ((part, shape), *_), frame in zip(placed, frames, strict=True):
            use = self.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('NAUO1','','',{whole},{part},$)")
            subject = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{use})")
            move = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{self.origin},{frame})")
            link = self.add(
                f"(REPRESENTATION_RELATIONSHIP('','',{shape},{whole_shape})"
                f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})"
                "SHAPE_REPRESENTATION_RELATIONSHIP())"
            )
            self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({link},{subject})")
        return whole, whole_shape

    def __str__(self):
        header = (
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\n"
            "FILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;"
        )
        return "\n".join([header, "DATA;", *self.lines, "ENDSEC;", "END-ISO-10303-21;\n"])
