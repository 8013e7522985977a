"""Checks arguments, so that errors come in Python's terms and with numbers from 0."""

import numbers
import operator
import secrets
from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex, TypeAlias

from . import _core

Pair: TypeAlias = tuple[int, int]
Square: TypeAlias = str | Iterable[SupportsIndex]
Squares: TypeAlias = str | Iterable[Square]


class Puzzle(NamedTuple):
    """A board as plain data, which can be pickled."""

    n: int
    queens: list[Pair]
    blocked: list[Pair]
    torus: bool

    def board(self) -> _core.Board:
        return _core.Board(*self)

    def require_plain(self, option: str) -> None:
        if self.queens or self.blocked or self.torus:
            raise ValueError(f"{option} is defined only for the empty, flat board")


def number(name: str, value: SupportsIndex, least: int, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    whole = operator.index(value)
    if not least <= whole <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {whole}")
    return whole


def flag(name: str, value: bool) -> bool:
    # By equality, so that NumPy's booleans pass.
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def thread_count(threads: SupportsIndex | None) -> int | None:
    return None if threads is None else number("threads", threads, 1, _core.MAX_THREADS)


def positive(name: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Number):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if not float(value) > 0:
        raise ValueError(f"{name} must be above 0, not {value}")
    return float(value)


def given_or_drawn(seed: SupportsIndex | None) -> int:
    return secrets.randbelow(10**9) if seed is None else number("seed", seed, 0, 2**64 - 1)


def puzzle(n: SupportsIndex, queens: Squares, blocked: Squares, torus: bool) -> Puzzle:
    size = number("n", n, 0, _core.MAX_SIZE)
    given, barred = _squares("queens", queens, size), _squares("blocked", blocked, size)
    for square in set(given) & set(barred):
        raise ValueError(f"square {square} has a queen and is blocked; drop one of the two")
    return Puzzle(size, given, barred, flag("torus", torus))


def _squares(name: str, squares: Squares, n: int) -> list[Pair]:
    if isinstance(squares, str) and squares == "diagonals":
        return [(row, column) for row in range(n) for column in {row, n - 1 - row}]
    if isinstance(squares, str):
        squares = squares.replace(",", " ").split()
    if not isinstance(squares, Iterable):
        raise TypeError(f"{name} must be a list of squares, not {type(squares).__name__}")
    return [_square(square, n) for square in squares]


def _square(square: Square, n: int) -> Pair:
    if isinstance(square, str):
        return _core.parse_square(square, n)
    if not isinstance(square, Iterable) or isinstance(square, bytes | set | frozenset):
        kind = type(square).__name__
        raise TypeError(f"a square is a name such as 'b4', or (row, column), not {kind}")
    lines = tuple(square)
    if len(lines) != 2:
        raise ValueError(f"a square has a row and a column, not {len(lines)} numbers")
    return number("a row", lines[0], 0, n - 1), number("a column", lines[1], 0, n - 1)
