"""The clashes of an IFC model above 1 mm, beside IfcClash's engine.

On neither side is the reading timed, nor the building of each element's tree.
"""

import importlib
import sys
import time
from collections import Counter

import abut

TOLERANCE = 0.001

Pair = frozenset[str]


def with_ifcclash(path: str) -> tuple[set[Pair], float]:
    """The calls that IfcClash makes in its intersection mode."""
    geom = importlib.import_module("ifcopenshell.geom")
    model = importlib.import_module("ifcopenshell").open(path)
    elements = [each for each in model.by_type("IfcElement") if not each.is_a("IfcFeatureElement")]
    tree = geom.tree(backend="opencascade.trianglebvh")
    for shape in geom.iterator(geom.settings(), model, 1, include=elements):
        tree.add_element(shape)
    start = time.process_time()
    found = tree.clash_intersection_many(elements, elements, tolerance=TOLERANCE, check_all=True)
    seconds = time.process_time() - start
    return {frozenset((each.a.get_argument(0), each.b.get_argument(0))) for each in found}, seconds


def main(path: str) -> None:
    assembly = abut.read_assembly(path, threads=1)
    start = time.process_time()
    findings = abut.find_clashes(assembly, tolerance=TOLERANCE, threads=1)
    seconds = time.process_time() - start
    members = assembly.members
    ours = {frozenset((members[f.a].guid, members[f.b].guid)) for f in findings if f.is_clash}
    theirs, their_seconds = with_ifcclash(path)
    print(f"abut {len(ours)} clashes in {seconds:.3f} s")
    print(f"IfcClash {len(theirs)} clashes in {their_seconds:.3f} s; {len(ours & theirs)} in both")
    classes = {member.guid: member.classes[0] for member in members}
    for name, pairs in (("abut", ours - theirs), ("IfcClash", theirs - ours)):
        kinds = Counter(" and ".join(sorted(classes[guid] for guid in pair)) for pair in pairs)
        for kind, count in kinds.most_common():
            print(f"only {name}: {count} of {kind}")


if __name__ == "__main__":
    main(sys.argv[1])
