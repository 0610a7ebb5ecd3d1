"""What the parts of `./dev bench field` share."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T], seconds: float = 0.3) -> tuple[T, float]:
    """The answer, and the least processor time of the runs that fit in `seconds`, at least one."""
    times: list[float] = []
    while not times or sum(times) < seconds:
        start = time.process_time()
        answer = work()
        times.append(time.process_time() - start)
    return answer, min(times)


def print_row(cells: Iterable[object]) -> None:
    shown = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def print_head(title: str, columns: list[str]) -> None:
    print(f"\n{title}\n")
    print_row(columns)
    print_row(["---"] * len(columns))
