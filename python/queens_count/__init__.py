"""Counts N-Queens solutions exactly and fast; lists, solves, completes and checks boards.

Rows and columns are numbered from 0, from the top left. A square is `(row, column)`, or a name as
the command takes it: "b4" as in chess, or "5:2" for row and column from 1.

>>> count(8)
92
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from typing import Literal, NamedTuple, SupportsIndex

from . import _arguments, _core
from ._arguments import Pair, Puzzle, Squares

__all__ = ["Fault", "Progress", "Solution", "count", "faults", "solutions", "solve"]
__version__ = _core.VERSION


class Progress(NamedTuple):
    """How far a count is: its share from 0 to 1, with what a checkpoint held, and seconds."""

    fraction: float
    elapsed: float
    remaining: float | None


class Fault(NamedTuple):
    """Two queens that attack each other, each as `(row, column)`."""

    first: Pair
    second: Pair


class Solution(tuple[int, ...]):
    """The column of each row's queen, top row first. In a notebook it draws itself."""

    _puzzle: Puzzle | None = None

    def __repr__(self) -> str:
        return f"Solution({list(self)})"

    def _repr_svg_(self) -> str | None:
        """The board as SVG, with given queens in blue and attacks in red; None if over 1000 wide."""
        return (self._puzzle or Puzzle(len(self), [], [], False)).board().svg(self)


def _solution(columns: list[int], puzzle: Puzzle) -> Solution:
    solution = Solution(columns)
    solution._puzzle = puzzle
    return solution


def count(
    n: SupportsIndex,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    torus: bool = False,
    unique: bool = False,
    symmetry: Literal["half-turn", "quarter-turn"] | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> int:
    """The number of solutions on a board of size `n`. An empty board may be up to 32 wide.

    Args:
        queens: squares whose queens must stay.
        blocked: squares that take no queen; "diagonals" is both main diagonals.
        torus: let the diagonals wrap around the edges.
        unique: count classes under rotation and reflection.
        symmetry: count the solutions that this turn leaves unchanged; `n` may be up to 128.
        threads: by default, one for each CPU that this process may use.
        checkpoint: a file that records finished work. The same call resumes.
        progress: called on this thread about ten times a second, and at the end. An exception
            that it raises stops the count.

    >>> count(8, queens=["b4", (3, 3)])
    2
    """
    puzzle = _arguments.puzzle(n, queens, blocked, torus)
    if symmetry not in (None, "half-turn", "quarter-turn"):
        raise ValueError(f"symmetry must be 'half-turn', 'quarter-turn' or None, not {symmetry!r}")
    if _arguments.flag("unique", unique) and symmetry:
        raise ValueError("give unique or symmetry, not both")
    if unique or symmetry:
        puzzle.require_plain("unique" if unique else "symmetry")
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    return puzzle.board().count(
        symmetry or ("unique" if unique else "solutions"),
        _arguments.thread_count(threads),
        None if checkpoint is None else os.fsdecode(checkpoint),
        None if progress is None else lambda *report: progress(Progress(*report)),
    )


def solutions(
    n: SupportsIndex,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    torus: bool = False,
    unique: bool = False,
) -> Iterator[Solution]:
    """The solutions in lexicographic order, each found when it is asked for.

    The arguments are those of `count`; `unique` keeps the first solution of each class.

    >>> next(solutions(8))
    Solution([0, 4, 7, 5, 2, 6, 1, 3])
    """
    puzzle = _arguments.puzzle(n, queens, blocked, torus)
    if _arguments.flag("unique", unique):
        puzzle.require_plain("unique")
    return (_solution(columns, puzzle) for columns in puzzle.board().solutions(bool(unique)))


def solve(
    n: SupportsIndex,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    torus: bool = False,
    threads: SupportsIndex | None = None,
) -> Solution | None:
    """One solution, always the same, or None if there is none. The arguments are those of `count`.

    >>> solve(4, blocked=[(0, 1)])
    Solution([2, 0, 3, 1])
    """
    puzzle = _arguments.puzzle(n, queens, blocked, torus)
    columns = puzzle.board().solve(_arguments.thread_count(threads))
    return None if columns is None else _solution(columns, puzzle)


def faults(
    columns: Iterable[SupportsIndex], *, torus: bool = False, limit: SupportsIndex = 1000
) -> list[Fault]:
    """The pairs of queens that attack each other, up to `limit`. A solution has none.

    `columns` has the column of each row's queen, and its length is the size of the board.

    >>> faults([2, 0, 1, 3])
    [Fault(first=(1, 0), second=(2, 1))]
    """
    if isinstance(columns, str | bytes | AbstractSet | Mapping) or not isinstance(
        columns, Iterable
    ):
        raise TypeError(f"columns must be a list of integers, not {type(columns).__name__}")
    listed = list(columns)
    last, most = len(listed) - 1, _arguments.number("limit", limit, 1, 10_000_000)
    queens = [(row, _arguments.number("a column", it, 0, last)) for row, it in enumerate(listed)]
    board = Puzzle(len(listed), queens, [], _arguments.flag("torus", torus)).board()
    return [Fault(*pair) for pair in board.attacks(most)]
