"""Queries over many poses on a Dask cluster. It needs the extra `abut[dask]`."""

import contextlib
import itertools
import math
import pickle
import uuid
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

try:
    import distributed
except ModuleNotFoundError as error:
    error.add_note("abut.cluster needs Dask: pip install 'abut[dask]'")
    raise

from numpy.typing import ArrayLike

from abut import fixed
from abut._arguments import floats, whole_number
from abut._curve import Curve
from abut._errors import InvalidInput
from abut._pose import Motion, checked_poses, poses_from
from abut._pose2 import pose2_data
from abut._result import Result
from abut.fixed._frames import pose_data as fixed_pose_data
from abut.robot import Pair
from abut.robot._obstacles import ObstaclesLike

__all__ = ["local_client", "map_configurations", "map_poses"]

# Unlike Dask's own, most of its classes have no annotations.
_dask: Any = distributed

_LONGEST_CHUNK = 20_000
_CHUNKS_A_THREAD = 8


class _Job(distributed.WorkerPlugin):
    """The query and its bodies. The scheduler sends a plugin to each worker once, late ones too."""

    def __init__(self, name: str, payload: bytes) -> None:
        self.name = name
        self.payload = payload

    def setup(self, worker: Any) -> None:
        self.query, self.bodies, self.options = pickle.loads(self.payload)
        self.payload = b""


def _run_chunk(name: str, first_row: int, poses: dict[str, Any]) -> Any:
    job = _dask.get_worker().plugins[name]
    try:
        return job.query(*job.bodies, **poses, **job.options)
    except InvalidInput as error:
        raise InvalidInput(error.field, f"{error.cause}, counting from row {first_row}") from None


def _prepared(value: Any, name: str, body: object) -> tuple[Any, int | None]:
    """Poses or motions in a form that can be sliced, and how many if they are a batch."""
    if isinstance(value, Motion):
        counts = [len(end) for end in (value.start, value.end) if isinstance(end, np.ndarray)]
        return value, max(counts, default=None)
    if isinstance(body, Curve | fixed.Shape):
        data = (pose2_data if isinstance(body, Curve) else fixed_pose_data)(value, name)
        return value, None if isinstance(data, bytes) else len(data)
    rows = poses_from(checked_poses(value, name))
    return rows, len(rows) if isinstance(rows, np.ndarray) else None


def _part(value: Any, count: int | None, rows: slice) -> Any:
    if count is None or count == 1:
        return value
    if isinstance(value, Motion):
        ends = (
            _part(end, len(end) if np.ndim(end) > 1 else None, rows)
            for end in (value.start, value.end)
        )
        return Motion(*ends)
    return value[rows]


def _gathered(
    client: Any, name: str, chunks: Iterator[tuple[int, dict[str, Any]]], window: int
) -> list[Any]:
    """Keeps only `window` chunks on the cluster at a time, and gives their answers in order."""
    answers: dict[int, Any] = {}
    places: dict[Any, int] = {}
    numbered = enumerate(chunks)
    running = _dask.as_completed(loop=client.loop, with_results=True)
    try:
        while True:
            for place, chunk in itertools.islice(numbered, window - len(places)):
                future = client.submit(_run_chunk, name, *chunk, key=f"{name}-{place}")
                places[future] = place
                running.add(future)
            if not places:
                return [answers[place] for place in range(len(answers))]
            future, answer = next(running)
            answers[places.pop(future)] = answer
    finally:
        client.cancel(list(places))


def _shared(
    client: distributed.Client,
    job: tuple[Callable[..., Any], tuple[object, ...], dict[str, Any]],
    chunk: Callable[[slice], dict[str, Any]],
    total: int,
    chunk_size: int | None,
) -> list[Any]:
    """The answers of a query, its bodies and its options, for each chunk of `total` rows."""
    lanes = max(1, sum(_dask.Client.nthreads(client).values()))
    if chunk_size is None:
        chunk_size = min(math.ceil(total / (_CHUNKS_A_THREAD * lanes)), _LONGEST_CHUNK)
    step = whole_number(chunk_size, "chunk_size", least=1)
    chunks = ((start, chunk(slice(start, start + step))) for start in range(0, total, step))

    name = f"abut-{uuid.uuid4().hex}"
    client.register_plugin(_Job(name, pickle.dumps(job)), name=name)
    try:
        return _gathered(client, name, chunks, max(64, _CHUNKS_A_THREAD * lanes))
    finally:
        # A worker that has just died cannot answer, and that must not cost the results.
        with contextlib.suppress(OSError):
            _dask.Client.unregister_worker_plugin(client, name)


def map_poses(
    client: distributed.Client,
    query: Callable[..., Any],
    a: object,
    b: object,
    *,
    chunk_size: int | None = None,
    **arguments: Any,
) -> Any:
    """`query(a, b, **arguments)` with its batch shared among a cluster's workers: the same bits.

    `query` is any of abut's queries on two things, such as `abut.distance` or `abut.first_contact`.
    `pose_a` and `pose_b`, or `motion_a` and `motion_b`, are cut into chunks of `chunk_size`, and
    the other keywords are passed on. `threads` is for each chunk, and is 1 by default.

    Each worker receives `a` and `b` once. If one dies, its chunks are run again elsewhere.
    """
    names = arguments.keys() & {"pose_a", "pose_b", "motion_a", "motion_b"}
    poses = {name: _prepared(arguments.pop(name), name, a) for name in sorted(names)}
    counts = {count for _, count in poses.values() if count not in (None, 1)}
    options = {"threads": 1, **arguments}

    def chunk(rows: slice) -> dict[str, Any]:
        return {name: _part(value, count, rows) for name, (value, count) in poses.items()}

    if len(counts) != 1 or not (total := counts.pop()):
        # There is nothing to share, or the query will refuse the lengths.
        return query(a, b, **chunk(slice(None)), **options)
    # One row here shows a fault of the arguments before anything is sent.
    query(a, b, **chunk(slice(1)), **options)

    parts = _shared(client, (query, (a, b), options), chunk, total, chunk_size)
    return parts[0]._joined(parts) if isinstance(parts[0], Result) else np.concatenate(parts)


def _counted(query: Callable[..., Any], q: Any, first: int, **options: Any) -> Any:
    return first, query(q, **options)


def map_configurations(
    client: distributed.Client,
    query: Callable[..., Any],
    q: ArrayLike,
    scene: ObstaclesLike = None,
    *,
    chunk_size: int | None = None,
    **arguments: Any,
) -> Any:
    """`query(q, scene, **arguments)` with the rows of `q` shared among a cluster's workers.

    `query` is a robot's `collides`, `nearest_pair` or `pairs_within`. See `map_poses`.
    """
    rows, options = floats(q, "q"), {"scene": scene, "threads": 1, **arguments}
    if rows.ndim != 2 or not len(rows):
        return query(rows, **options)
    query(rows[:1], **options)

    def chunk(part: slice) -> dict[str, Any]:
        return {"q": rows[part], "first": part.start}

    parts = _shared(client, (_counted, (query,), options), chunk, len(rows), chunk_size)
    if not isinstance(parts[0][1], tuple):
        return np.concatenate([answer for _, answer in parts])
    pairs = Pair._joined([found._counted_from(first) for first, (found, _) in parts])
    pairs._names = {key: name for _, (found, _) in parts for key, name in found._names.items()}
    return pairs, np.concatenate([gradients for _, (_, gradients) in parts])


@contextlib.contextmanager
def local_client(workers: int | None = None) -> Iterator[distributed.Client]:
    """A client of a new cluster on this machine, with one thread in each of `workers` processes.

    It listens on 127.0.0.1 only, and has no dashboard. As with any use of processes, a script must
    call it under `if __name__ == "__main__":`.
    """
    cluster = _dask.LocalCluster(
        n_workers=None if workers is None else whole_number(workers, "workers", least=1),
        threads_per_worker=1,
        host="127.0.0.1",
        # Without an address the scheduler would still serve HTTP, on a port of its choice.
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False},
    )
    with cluster, _dask.Client(cluster, set_as_default=False) as client:
        yield client
