"""A gear slides toward its bracket: the distance frame by frame, and when the two first touch."""

from pathlib import Path

import abut
import numpy as np

PARTS = Path(__file__).resolve().parent.parent

bracket = abut.read_mesh(PARTS / "bracket.stl")
gear = abut.read_mesh(PARTS / "gear.stl")
slide = abut.Motion(start=[0, 0, 0], end=[-25, 0, 0])
times = np.linspace(0, 1, 11)

# When each pose is known only as its frame comes, a warm start speeds up the next query.
warm_start = abut.WarmStart()
for time in times:
    found = abut.distance(bracket, gear, pose_b=slide.at(time), warm_start=warm_start)
    print(f"t = {time:.1f}: {'intersecting' if found.intersecting else f'{found.distance:.4f}'}")

# When all are known, one call gives arrays, on all threads.
frames = abut.distance(bracket, gear, pose_b=slide.at(times))
print(f"{np.count_nonzero(frames.intersecting)} of {len(frames)} frames intersect")

# Frames can miss a contact that falls between two. A sweep cannot.
sweep = abut.first_contact(bracket, gear, motion_b=slide)
print(f"{sweep.outcome} at t = {sweep.time:.6f}")
