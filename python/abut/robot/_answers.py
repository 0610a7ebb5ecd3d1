"""What a robot's queries give."""

from typing import Any

import numpy as np

from abut._answers import Proximity, SweepOutcome
from abut._result import Choice, Index, Name, Optional, Real, Result


class Pair(Proximity):
    """A part of a link, and an obstacle or a part of a later link, with their Proximity."""

    configuration = Index("The row of `q`.")
    a = Name("The link's name.")
    b = Name("The name of the obstacle, or of the other link.")
    part_a = Index("Which of the link's collision elements.")
    part_b = Index("The same for `b`. Zero for an obstacle.")

    def _counted_from(self, first: int) -> "Pair":
        rows = self._rows().copy()
        rows[:, :8].view(np.int64)[...] += first
        return Pair(rows)


class _NamedPair(Optional):
    def one(self, result: Result, data: bytes) -> Any:
        pair = super().one(result, data)
        if pair is not None:
            pair._names = result._names
        return pair


class PathCheck(Result):
    """Whether a path is clear, or where it first is not."""

    outcome = Choice("A SweepOutcome.", list(SweepOutcome))
    segment = Index("The move from the waypoint of this number to the next.")
    time = Real("In that move, from 0 to 1, and never later than the first contact.")
    steps = Index("The configurations that were examined.")
    pair = _NamedPair("The Pair that ends the proof, as it lies then. None if clear.", Pair)
