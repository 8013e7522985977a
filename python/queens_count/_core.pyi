from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias, final

__all__ = [
    "MAX_SIZE",
    "MAX_THREADS",
    "VERSION",
    "Board",
    "Solutions",
    "parse_square",
    "run_command",
]

_Pair: TypeAlias = tuple[int, int]
_Report: TypeAlias = Callable[[float, float, float | None], object]

VERSION: str
MAX_SIZE: int
MAX_THREADS: int

def parse_square(name: str, n: int) -> _Pair: ...
def run_command(arguments: Sequence[str]) -> int: ...

@final
class Board:
    def __new__(
        cls, n: int, queens: Sequence[_Pair], blocked: Sequence[_Pair], torus: bool
    ) -> Board: ...
    def count(
        self,
        counted: str,
        threads: int | None,
        checkpoint: str | None,
        progress: _Report | None,
    ) -> int: ...
    def approximate(
        self, goal: tuple[float, float], seed: int, threads: int | None, progress: _Report | None
    ) -> tuple[str, float | None, float | None, int, int | None, bool]: ...
    def random_solutions(
        self, count: int, seed: int, allow_bias: bool, threads: int | None
    ) -> list[list[int]] | None: ...
    def squares(
        self, threads: int | None, progress: _Report | None
    ) -> tuple[list[list[int]], str]: ...
    def solve(self, threads: int | None) -> list[int] | None: ...
    def solutions(self, unique: bool) -> Solutions: ...
    def attacks(self, most: int) -> list[tuple[_Pair, _Pair]]: ...
    def misplaced(self, puzzle: Board) -> list[tuple[_Pair, Literal["missing", "blocked"]]]: ...
    def svg(self, columns: Sequence[int]) -> str | None: ...

@final
class Solutions:
    def __iter__(self) -> Solutions: ...
    def __next__(self) -> list[int]: ...
