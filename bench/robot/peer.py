"""A robot in Pinocchio with Coal, with the pairs that abut considers."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import abut
import coal
import numpy as np
import pinocchio


def se3(pose: abut.Pose) -> Any:
    return pinocchio.SE3(pose.matrix)


def coal_shape(body: abut.Mesh | abut.Shape | abut.PointCloud) -> Any:
    if isinstance(body, abut.Box):
        return coal.Box(*(2 * body.half_extents))
    if isinstance(body, abut.Cylinder) and list(body.axis) == [0, 0, 1]:
        return coal.Cylinder(body.radius, body.height)
    if isinstance(body, abut.Sphere):
        return coal.Sphere(body.radius)
    raise ValueError(f"no peer for {body}")


class Kinematics:
    """Pinocchio has a value for a joint that mimics, and a cosine and sine for a continuous one."""

    def __init__(self, urdf: Path, robot: abut.robot.Robot) -> None:
        self.model = pinocchio.buildModelFromUrdf(str(urdf))
        self.data = self.model.createData()
        self._names = robot.joint_names
        self._mimics = {
            joint.attrib["name"]: mimic.attrib
            for joint in ElementTree.parse(urdf).findall("joint")
            if (mimic := joint.find("mimic")) is not None
        }

    def _values(self, name: str, rows: Any) -> Any:
        if name not in self._mimics:
            return rows[:, self._names.index(name)]
        mimic = self._mimics[name]
        scaled = float(mimic.get("multiplier", 1)) * self._values(mimic["joint"], rows)
        return scaled + float(mimic.get("offset", 0))

    def configurations(self, rows: Any) -> Any:
        columns = [np.empty((len(rows), 0))]
        for name, joint in list(zip(self.model.names, self.model.joints, strict=True))[1:]:
            values = self._values(name, rows)
            columns += [values] if joint.nq == 1 else [np.cos(values), np.sin(values)]
        return np.column_stack(columns)

    def link_matrices(self, q: Any, links: list[str]) -> Any:
        pinocchio.framesForwardKinematics(self.model, self.data, q)
        frames = (self.model.getFrameId(link, pinocchio.BODY) for link in links)
        return np.array([self.data.oMf[frame].homogeneous for frame in frames])


class Peer(Kinematics):
    def __init__(
        self, urdf: Path, packages: Path, robot: abut.robot.Robot, scene: abut.Scene
    ) -> None:
        super().__init__(urdf, robot)
        self.geometry = pinocchio.buildGeomFromUrdf(
            self.model, str(urdf), pinocchio.COLLISION, package_dirs=[str(packages)]
        )
        links = [self.model.frames[part.parentFrame].name for part in self.geometry.geometryObjects]
        checked = {frozenset(pair) for pair in robot.checked_pairs}
        pairs = [
            (a, b)
            for b in range(len(links))
            for a in range(b)
            if frozenset((links[a], links[b])) in checked
        ]
        for name in scene:
            shape = coal_shape(scene.body(name))
            placed = pinocchio.GeometryObject(name, 0, 0, se3(scene.pose(name)), shape)
            number = self.geometry.addGeometryObject(placed)
            pairs += [(a, number) for a in range(len(links))]
        for pair in pairs:
            self.geometry.addCollisionPair(pinocchio.CollisionPair(*pair))
        self._pairs = pairs
        self._joints = [part.parentJoint for part in self.geometry.geometryObjects]
        self._placed = pinocchio.GeometryData(self.geometry)
        self._manager = pinocchio.BroadPhaseManager_DynamicAABBTreeCollisionManager(
            self.model, self.geometry, self._placed
        )

    def collides(self, q: Any) -> bool:
        return bool(pinocchio.computeCollisions(self.model, self.data, self._manager, q, True))

    def gradients_within(self, q: Any, margin: float) -> list[tuple[float, Any]]:
        model, data = self.model, self.data
        pinocchio.computeDistances(model, data, self.geometry, self._placed, q)
        pinocchio.computeJointJacobians(model, data, q)
        found = []
        for pair, result in zip(self._pairs, self._placed.distanceResults, strict=True):
            if result.min_distance > margin:
                continue
            a, b = (
                pinocchio.getJointJacobian(model, data, self._joints[part], pinocchio.WORLD)
                for part in pair
            )
            wrench = np.r_[result.normal, np.cross(result.getNearestPoint1(), result.normal)]
            found.append((result.min_distance, wrench @ (b - a)))
        return found
