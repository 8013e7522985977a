"""Counts N-Queens solutions exactly and fast; lists, solves, completes and checks boards.

Rows and columns are numbered from 0, from the top left. A square is `(row, column)`, or a name as
the command takes it: "b4" as in chess, or "5:2" for row and column from 1.

>>> count(8)
92
"""

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple, SupportsIndex

from . import _arguments, _core
from ._arguments import Pair, Puzzle, Squares

__all__ = [
    "Approximation",
    "Fault",
    "Misplaced",
    "Progress",
    "Solution",
    "SquareCounts",
    "approximate",
    "count",
    "faults",
    "random_solutions",
    "solutions",
    "solve",
    "squares",
]
__version__ = _core.VERSION

_LOG10_OF_MOST = math.log10(sys.float_info.max)


class Progress(NamedTuple):
    """How far a count is: its share from 0 to 1, with what a checkpoint held, and seconds."""

    fraction: float
    elapsed: float
    remaining: float | None


class Fault(NamedTuple):
    """Two queens that attack each other, each as `(row, column)`."""

    first: Pair
    second: Pair


class Misplaced(NamedTuple):
    """A square whose given queen is missing, or that is blocked and has a queen."""

    square: Pair
    cause: Literal["missing", "blocked"]


class Solution(tuple[int, ...]):
    """The column of each row's queen, top row first. In a notebook it draws itself."""

    _puzzle: Puzzle | None = None

    def __repr__(self) -> str:
        return f"Solution({list(self)})"

    def _repr_svg_(self) -> str | None:
        """The board as SVG, with given queens in blue and attacks in red; None if over 1000 wide."""
        return (self._puzzle or Puzzle(len(self), [], [], False)).board().svg(self)


@dataclass(frozen=True)
class Approximation:
    """An estimate of a count. It prints as `2.39e117 ± 0.9%`, `92 (exact)` or `at least 4.1e6`.

    `float()` gives the estimate, or `nan` if no solution was met. Past 1.8e308 it raises
    OverflowError, as it does for an int. A format such as `.2e` works on an estimate of any size.

    Attributes:
        estimate: in scientific notation, as a string, since it may be too large for a float. It is
            None if no solution was met, which does not show that there is none.
        log10: its decimal logarithm.
        relative_error: its standard error as a share of it. It is None if the time ran out while
            too few swarms carried the weight, if guided and unguided swarms disagree, and if the
            estimate is a lower bound.
        swarms: the number of independent estimates of which it is the mean.
        seed: the seed that repeats the run.
        exact: the count itself, if the board was quick to count. The error is then 0.
        at_least: whether the estimate is only a lower bound. That is so if many lines of the board
            are mostly blocked or attacked, since such a board can mislead any sampler.
    """

    estimate: str | None
    log10: float | None
    relative_error: float | None
    swarms: int
    seed: int
    _text: str = field(repr=False)
    exact: int | None = None
    at_least: bool = False

    def __float__(self) -> float:
        if self.exact is not None:
            return float(self.exact)
        if self.log10 is None:
            return math.nan
        if self.log10 >= _LOG10_OF_MOST:
            raise OverflowError(f"{self.estimate} is too large for a float; use log10")
        return math.pow(10, self.log10)

    def __format__(self, specifier: str) -> str:
        if not specifier.endswith(tuple("eEfFgGn%")):
            return format(str(self), specifier)
        if self.log10 is not None and self.log10 >= _LOG10_OF_MOST:
            return format(Decimal(10) ** Decimal(self.log10), specifier)
        return format(float(self), specifier)

    def __str__(self) -> str:
        return self._text


class SquareCounts(tuple[tuple[int, ...], ...]):
    """By row and column, the solutions with a queen there. In a notebook it is a heat map."""

    _heat_map: str | None = None

    def _repr_svg_(self) -> str | None:
        return self._heat_map


def _reporter(
    progress: Callable[[Progress], object] | None,
) -> Callable[[float, float, float | None], object] | None:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    return None if progress is None else lambda *report: progress(Progress(*report))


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
    return puzzle.board().count(
        symmetry or ("unique" if unique else "solutions"),
        _arguments.thread_count(threads),
        None if checkpoint is None else os.fsdecode(checkpoint),
        _reporter(progress),
    )


def approximate(
    n: SupportsIndex,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    precision: float = 1,
    seconds: float = 60,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Approximation:
    """About how many solutions a board of up to 1000 has. Most arguments are those of `count`.

    Args:
        precision: stop when the standard error is down to so many percent, as in the command.
        seconds: stop after this time, whatever the error.
        seed: a run that reaches its precision depends on this alone.

    >>> round(approximate(30, seed=1).log10, 1)
    20.5
    """
    board = _arguments.puzzle(n, queens, blocked, False).board()
    if _arguments.positive("precision", precision) > 100:
        raise ValueError(f"precision is a percentage of at most 100, not {precision}")
    goal = (float(precision) / 100, _arguments.positive("seconds", seconds))
    seed = _arguments.given_or_drawn(seed)
    text, log10, error, swarms, exact, at_least = board.approximate(
        goal, seed, _arguments.thread_count(threads), _reporter(progress)
    )
    figure = text.removeprefix("at least ").split()[0]
    estimate = None if log10 is None and exact is None else figure
    return Approximation(estimate, log10, error, swarms, seed, text, exact, at_least)


def squares(
    n: SupportsIndex,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    torus: bool = False,
    threads: SupportsIndex | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> SquareCounts:
    """The exact number of solutions with a queen on each square. The arguments are as in `count`.

    >>> squares(8)[0]
    (4, 8, 16, 18, 18, 16, 8, 4)
    """
    board = _arguments.puzzle(n, queens, blocked, torus).board()
    rows, heat_map = board.squares(_arguments.thread_count(threads), _reporter(progress))
    counts = SquareCounts(map(tuple, rows))
    counts._heat_map = heat_map
    return counts


def random_solutions(
    n: SupportsIndex,
    limit: SupportsIndex = 1,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    seed: SupportsIndex | None = None,
    allow_bias: bool = False,
    threads: SupportsIndex | None = None,
) -> list[Solution]:
    """So many independent solutions of a board of up to 1000, very nearly uniform.

    They depend on the seed alone. If the sampler cannot complete the board, that is a ValueError.
    So is a board so crowded that the draws may be far from uniform, unless `allow_bias` is true.

    >>> random_solutions(4, blocked=[(0, 1)])
    [Solution([2, 0, 3, 1])]
    """
    puzzle = _arguments.puzzle(n, queens, blocked, False)
    drawn = puzzle.board().random_solutions(
        _arguments.number("limit", limit, 0, sys.maxsize),
        _arguments.given_or_drawn(seed),
        _arguments.flag("allow_bias", allow_bias),
        _arguments.thread_count(threads),
    )
    if drawn is None:
        raise ValueError(
            "the sampler could not complete this board, but it can miss rare solutions; "
            "solve() settles whether there is one"
        )
    return [_solution(columns, puzzle) for columns in drawn]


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
    columns: Iterable[SupportsIndex],
    *,
    queens: Squares = (),
    blocked: Squares = (),
    torus: bool = False,
    limit: SupportsIndex = 1000,
) -> list[Fault | Misplaced]:
    """Why a placement is no solution, in up to `limit` faults. A solution has none.

    `columns` has the column of each row's queen, and its length is the size of the board. The
    pairs of queens that attack each other come first, and then what goes against `queens` and
    `blocked`, which are as in `count`.

    >>> faults([2, 0, 1, 3])
    [Fault(first=(1, 0), second=(2, 1))]
    >>> faults([1, 3, 0, 2], blocked=[(0, 1)])
    [Misplaced(square=(0, 1), cause='blocked')]
    """
    if isinstance(columns, str | bytes | AbstractSet | Mapping) or not isinstance(
        columns, Iterable
    ):
        raise TypeError(f"columns must be a list of integers, not {type(columns).__name__}")
    listed = list(columns)
    last, most = len(listed) - 1, _arguments.number("limit", limit, 1, 10_000_000)
    placed = [(row, _arguments.number("a column", it, 0, last)) for row, it in enumerate(listed)]
    puzzle = _arguments.puzzle(len(listed), queens, blocked, torus).board()
    board = Puzzle(len(listed), placed, [], bool(torus)).board()
    attacks = [Fault(*pair) for pair in board.attacks(most)]
    misplaced = [Misplaced(*fault) for fault in board.misplaced(puzzle)]
    found: list[Fault | Misplaced] = [*attacks, *misplaced]
    return found[:most]
