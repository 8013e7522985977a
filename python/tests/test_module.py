"""The module's answers, and its errors."""

import itertools
import pickle
import random
from xml.etree import ElementTree

import numpy
import pytest
import queens_count as queens


def plain_solutions(n, given=(), blocked=()):
    return [
        columns
        for columns in itertools.permutations(range(n))
        if all(len({row + sign * it for row, it in enumerate(columns)}) == n for sign in (1, -1))
        and all(columns[row] == column for row, column in given)
        and all(columns[row] != column for row, column in blocked)
    ]


@pytest.mark.parametrize("seed", range(30))
def test_random_boards_agree_with_brute_force(seed):
    chance = random.Random(seed)
    n = chance.randint(4, 7)
    squares = chance.sample(list(itertools.product(range(n), repeat=2)), chance.randint(0, 5))
    board = {"queens": squares[: seed % 2], "blocked": squares[1:]}
    expected = plain_solutions(n, *board.values())
    assert list(queens.solutions(n, **board)) == expected
    assert queens.count(n, **board) == len(expected)
    assert queens.solve(n, **board) in (expected or [None])
    columns = tuple(chance.sample(range(n), n))
    assert bool(queens.faults(columns)) == (columns not in plain_solutions(n))


def test_each_kind_of_count():
    assert type(queens.count(0)) is int
    assert queens.count(8, queens="b4,d5", threads=3) == 2
    assert queens.count(13, torus=True) == 4524
    assert queens.count(8, unique=True) == len(list(queens.solutions(8, unique=True))) == 12
    assert queens.count(12, symmetry="half-turn") == 80
    assert queens.count(33, symmetry="quarter-turn") == 667_904


def test_solutions_are_lazy():
    assert len(next(queens.solutions(25))) == 25


def test_a_solution_draws_itself_and_can_be_pickled():
    solution = queens.solve(8, queens=["b4"], blocked=["a1"])
    assert ElementTree.fromstring(solution._repr_svg_()).tag.endswith("svg")
    copy = pickle.loads(pickle.dumps(solution))
    assert (copy, copy._repr_svg_()) == (solution, solution._repr_svg_())
    assert queens.solve(1001)._repr_svg_() is None


def test_a_picture_numbers_its_axes_from_0_and_shows_attacks():
    legal, illegal = (queens.Solution(it)._repr_svg_() for it in ([1, 3, 0, 2], [1, 3, 2, 0]))
    labels = ElementTree.fromstring(legal).findall(".//{*}text")
    # The files and ranks of chess, below and on the right, are in another colour.
    texts = {label.text for label in labels if label.get("fill") == labels[0].get("fill")}
    assert {"0", "3"} <= texts and "4" not in texts
    assert "attacks" in illegal and "attacks" not in legal


def test_the_diagonals_can_be_blocked_by_name():
    assert queens.count(8, blocked="diagonals") == 12


def test_numpy_is_taken():
    given = numpy.array([[4, 1], [3, 3]], dtype=numpy.uint8)
    assert queens.count(numpy.int64(8), queens=given, threads=numpy.int32(2)) == 2
    assert queens.count(8, queens=numpy.array(["b4", "d5"]), torus=numpy.False_) == 2
    assert queens.faults(numpy.array([1, 3, 0, 2])) == []


def test_a_checkpoint_resumes_and_progress_ends_at_one(tmp_path):
    for _ in range(2):
        seen = []
        assert (
            queens.count(12, unique=True, checkpoint=tmp_path / "q", progress=seen.append) == 1787
        )
        assert seen[-1].fraction == 1
    with pytest.raises(ValueError, match="is a checkpoint for the unique"):
        queens.count(12, checkpoint=tmp_path / "q")
    with pytest.raises(FileNotFoundError):
        queens.count(8, checkpoint=tmp_path / "no" / "folder")


def test_an_error_in_the_callback_stops_the_count():
    with pytest.raises(ZeroDivisionError):
        queens.count(26, threads=1, progress=lambda _: 1 / 0)


def test_an_invalid_number_of_threads_in_the_environment_is_a_warning(monkeypatch):
    monkeypatch.setenv("RAYON_NUM_THREADS", "many")
    with pytest.warns(RuntimeWarning, match="RAYON_NUM_THREADS"):
        # A smaller board would be counted without any thread.
        assert queens.count(12) == 14200


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (ValueError, "0 to 32", lambda: queens.count(33)),
        (ValueError, "n must be", lambda: queens.count(-1)),
        (ValueError, "n must be", lambda: queens.solutions(10**30)),
        (TypeError, "not float", lambda: queens.count(8.0)),
        (TypeError, "not str", lambda: queens.solve("8")),
        (ValueError, "threads", lambda: queens.count(8, threads=0)),
        (ValueError, "off the board", lambda: queens.count(8, queens=["j9"])),
        (ValueError, "0 to 7, not 8", lambda: queens.count(8, queens=[(8, 0)])),
        (TypeError, "a square is", lambda: queens.count(8, blocked=(1, 2))),
        (ValueError, "3 numbers", lambda: queens.count(8, blocked=[(1, 2, 3)])),
        (ValueError, r"\(7, 0\)", lambda: queens.count(8, queens=["a1"], blocked=["a1"])),
        (ValueError, "empty, flat", lambda: queens.count(7, unique=True, torus=True)),
        (ValueError, "half-turn", lambda: queens.count(8, symmetry="mirror")),
        (TypeError, "True or False", lambda: queens.count(8, torus="no")),
        (TypeError, "callable", lambda: queens.count(8, progress=1)),
        (ValueError, "10000", lambda: queens.solutions(20_000)),
        (ValueError, "0 to 3, not 4", lambda: queens.faults([2, 4, 1, 3])),
        (TypeError, "not set", lambda: queens.faults({1, 3, 0, 2})),
    ],
)
def test_bad_input_is_refused_in_pythons_terms(error, cause, call):
    with pytest.raises(error, match=cause) as raised:
        call()
    assert "--" not in str(raised.value)


def test_an_approximation_repeats_and_is_near_the_count():
    about = queens.approximate(22, precision=2)
    assert about == queens.approximate(22, precision=2, seed=about.seed, threads=3)
    # This board is too large to be counted exactly. Its count is from OEIS A225740.
    about = queens.approximate(23, blocked="diagonals", seed=1)
    assert about.exact is None
    assert abs(float(about) / 771589104392 - 1) < 3 * about.relative_error <= 0.03
    assert str(about).startswith(f"{about.estimate} ± ")
    assert queens.approximate(3).exact == 0
    for bad in ({"precision": 0}, {"precision": 101}, {"seconds": float("nan")}, {"seed": -1}):
        with pytest.raises(ValueError, match=next(iter(bad))):
            queens.approximate(8, **bad)


def test_a_board_with_many_narrow_lines_gets_only_a_lower_bound():
    blocked = [(row, column) for row in range(20) for column in range(60) if (row + column) % 3]
    about = queens.approximate(60, blocked=blocked, precision=10, seed=1)
    assert (about.at_least, about.relative_error) == (True, None)
    assert str(about) == f"at least {about.estimate}"
    with pytest.raises(ValueError, match="allow_bias=True"):
        queens.random_solutions(60, blocked=blocked)
    assert queens.faults(queens.random_solutions(60, blocked=blocked, allow_bias=True)[0]) == []


def test_faults_hold_a_placement_against_its_puzzle():
    assert queens.faults([1, 3, 0, 2], queens=["b4"], blocked=["a1"]) == []
    found = queens.faults([1, 3, 0, 2], queens=[(0, 2)], blocked=[(1, 3)])
    assert found == [queens.Misplaced((0, 2), "missing"), queens.Misplaced((1, 3), "blocked")]


def test_random_solutions_are_solutions():
    drawn = queens.random_solutions(6, 50, seed=1)
    assert set(drawn) == set(plain_solutions(6))
    assert drawn == queens.random_solutions(6, limit=50, seed=1, threads=3)
    with pytest.raises(ValueError, match="solve"):
        queens.random_solutions(3)


def test_squares_are_a_tally_and_draw_themselves():
    table, all_solutions = queens.squares(7, blocked=[(0, 0)]), plain_solutions(7, (), [(0, 0)])
    for row, column in itertools.product(range(7), repeat=2):
        assert table[row][column] == sum(columns[row] == column for columns in all_solutions)
    assert ElementTree.fromstring(pickle.loads(pickle.dumps(table))._repr_svg_()).tag.endswith(
        "svg"
    )


def test_an_approximation_is_a_float():
    assert float(queens.approximate(12, precision=2, seed=1)) == pytest.approx(14_200, rel=0.1)
    exact = queens.approximate(8, queens=["b4", "d5"])
    assert (float(exact), exact.exact, str(exact)) == (2.0, 2, "2 (exact)")
    assert (f"{exact:.2e}", f"{exact:>10}", f"{exact}") == ("2.00e+00", " 2 (exact)", "2 (exact)")
    huge = queens.approximate(250, precision=50, seed=1)
    assert f"{huge:.1e}".endswith(f"e+{int(huge.log10)}")
    with pytest.raises(OverflowError, match="log10"):
        float(huge)
    assert str(float(queens.approximate(1000, seconds=0.001))) == "nan"
