"""Boxes as OBJ text, for assemblies whose relations can be worked out by hand."""

FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def box(low, size, name=None, inward=False, faces=6):
    sizes = size if isinstance(size, tuple) else (size,) * 3
    lines = [f"o {name}"] if name else []
    for corner in range(8):
        point = [low[axis] + sizes[axis] * (corner >> axis & 1) for axis in range(3)]
        lines.append("v {!r} {!r} {!r}".format(*point))
    for face in FACES[:faces]:
        lines.append("f " + " ".join(str(i - 8) for i in (face[::-1] if inward else face)))
    return "\n".join(lines) + "\n"


def relations(report):
    return {(p["a"], p["b"]): (p["relation"], p["distance"]) for p in report["pairs"]}


# On the base: one box rests, one is sunk into it, one is buried in it and one floats beside it.
MIXED = (
    box((0, 0, 0), 10, "base")
    + box((1, 1, 10), 2, "resting")
    + box((6, 6, 9), 2, "sunk")
    + box((2, 3, 4), 1, "buried")
    + box((10.5, 4, 4), 1, "near")
)
