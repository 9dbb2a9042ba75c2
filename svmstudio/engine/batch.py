"""Independent pieces of work, which whoever runs them may spread over processes."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeAlias

from svmstudio.engine.steps import Stage, relay

# A module's function with its arguments bound: plain data, with its own seed if it needs one.
Work: TypeAlias = Callable[[], Stage[Any]]
# Yields each piece's position and result, in any order. None is only a chance to stop.
Results: TypeAlias = Generator[tuple[int, Any] | None, None, None]
Spread: TypeAlias = Callable[[Sequence[Work]], Results]


def in_turn(pieces: Sequence[Work]) -> Results:
    for index, piece in enumerate(pieces):
        yield index, (yield from relay(piece(), lambda _: None))
