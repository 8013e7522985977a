//! `check --all` claims only what it has checked.

use std::fs;

use fastrand::Rng;
use tempfile::tempdir;

use crate::common::command::{pipe, run, run_in};
use crate::common::oracle::Puzzle;
use crate::common::sample;

/// How a made-up solver prints.
#[derive(Debug)]
struct Style {
    first: usize,
    /// Each board is shown in these notations, one after the other.
    notations: Vec<u8>,
    separator: &'static str,
    ends_with_separator: bool,
    heading: &'static str,
    opening: &'static str,
    total: &'static str,
    has_total_first: bool,
}

impl Style {
    fn random(random: &mut Rng) -> Style {
        let headings = [
            "",
            "Solution #:\n",
            "--- Solution # ---\n",
            "count = #\n",
            "Found solution # after 900 steps\n",
        ];
        let openings = [
            "",
            "Started Mon Feb 2 03:01:04 2026\n",
            "N = @\n",
            "Solutions of the @-queens problem\n",
            "3 Mar 2024\n",
        ];
        let totals = [
            "#",
            "Total: #",
            "Total solutions: #, time: 4 ms",
            "There are # solutions to the @-queens problem",
            "Found # solution(s) in 0.25 s",
            "solutions=#, nodes=9000",
            "Number of solutions for @: #",
            "# ways to place @ queens",
        ];
        let count = random.usize(1..=2);
        let mut notations = random.choose_multiple(0..6, count);
        random.shuffle(&mut notations);
        // Two notations of lists are one form, so the second would be a repeat.
        if notations.iter().all(|&it| it < 2) {
            notations.truncate(1);
        }
        Style {
            first: random.usize(..2),
            notations,
            separator: random.choice([" ", ", ", "; ", "\t", " | "]).unwrap(),
            ends_with_separator: random.bool(),
            heading: random.choice(headings).unwrap(),
            opening: random.choice(openings).unwrap(),
            total: random.choice(totals).unwrap(),
            has_total_first: random.bool(),
        }
    }

    fn board(&self, notation: u8, columns: &[usize]) -> String {
        let n = columns.len();
        let line = |fields: Vec<String>| {
            let end = if self.ends_with_separator { self.separator } else { "" };
            format!("{}{end}\n", fields.join(self.separator))
        };
        let grid = |[free, queen]: [&str; 2]| {
            let row = |&column: &usize| {
                (0..n).map(|it| if it == column { queen } else { free }.into()).collect()
            };
            columns.iter().map(row).map(line).collect()
        };
        let numbers: Vec<usize> = columns.iter().map(|column| column + self.first).collect();
        match notation {
            0 => line(numbers.iter().map(usize::to_string).collect()),
            1 => format!("{numbers:?}\n"),
            2 => format!("{:?}\n", Vec::from_iter((self.first..).zip(numbers))),
            3 => line(
                (0..n)
                    .map(|row| format!("{}{}", char::from(b'a' + columns[row] as u8), n - row))
                    .collect(),
            ),
            4 => grid([".", "Q"]),
            _ => grid(["0", "1"]),
        }
    }

    fn output(&self, n: usize, boards: &[Vec<usize>], total: usize) -> String {
        let filled = |text: &str, number: usize| {
            text.replace('#', &number.to_string()).replace('@', &n.to_string())
        };
        let mut body = String::new();
        for (number, columns) in (self.first..).zip(boards) {
            body += &filled(self.heading, number);
            body.extend(self.notations.iter().map(|&notation| self.board(notation, columns)));
            body += "\n";
        }
        let opening = filled(self.opening, 0);
        let total = filled(self.total, total);
        match self.has_total_first && self.total != "#" {
            true => format!("{opening}{total}\n{body}"),
            false => format!("{opening}{body}{total}\n"),
        }
    }
}

#[test]
fn a_right_solver_passes_in_any_style_and_a_wrong_one_never_does() {
    let mut random = Rng::with_seed(34);
    for _ in 0..120 {
        let n = random.usize(4..=7);
        let (solutions, _) = Puzzle::empty(n).search();
        let all = solutions.len();
        let style = Style::random(&mut random);
        let check = |boards: &[Vec<usize>], total: usize| {
            let output = style.output(n, boards, total);
            (pipe(&output, &format!("check --all {n} -")), output)
        };
        let (right, output) = check(&solutions, all);
        assert!(right.code == 0 && right.out.contains("is right"), "{right:?}\n{output}");

        let mut dropped = solutions.clone();
        dropped.remove(random.usize(..all));
        let mut changed = solutions.clone();
        changed[random.usize(..all)].swap(0, random.usize(1..n));
        let wrong_total = random.choice([all - 1, all + 1, 0, 2 * all + 1]).unwrap();
        for (ran, output) in
            [check(&dropped, all), check(&changed, all), check(&solutions, wrong_total)]
        {
            assert!(ran.code != 0, "{ran:?}\n{output}");
        }
    }
}

#[test]
fn a_list_by_columns_beside_its_grid_is_one_board() {
    let style = Style { separator: " ", ..Style::random(&mut Rng::with_seed(1)) };
    let shown = |columns: &Vec<usize>| {
        let row_of = |column: usize| columns.iter().position(|&it| it == column).unwrap();
        style.board(1, &Vec::from_iter((0..6).map(row_of))) + &style.board(4, columns)
    };
    let output: String = Puzzle::empty(6).search().0.iter().map(shown).collect();
    assert!(pipe(output, "check --all 6 -").ok().ends_with("the file states no total\n"));
}

#[test]
fn a_file_without_boards_is_an_answer_unless_it_may_hold_one() {
    for (n, output, code) in [
        (2, "0\n", 0),
        (3, "N = 3\nSolutions for 3: 0\nDone in 0.01 s\n", 0),
        (3, "=====UNSATISFIABLE=====\n", 0),
        (5, "Total solutions: 10\n", 1),
        (3, "N = 2: no solution\n", 2),
        (2, "queens at 1 and 2\n", 2),
        (3, "XOO\nOOX\nOXO\n", 2),
        (8, "found 1 then 5 then 8 then 6 then 3 then 7 then 2 then 4\n", 2),
    ] {
        let ran = pipe(output, &format!("check --all {n} -"));
        assert_eq!(ran.code, code, "{output}{ran:?}");
    }
}

#[test]
fn a_refusal_never_goes_against_n_and_says_when_no_option_helps() {
    let solutions = run("list 6").ok();
    let each = |line: fn(usize, &str) -> String| -> String {
        (1..).zip(solutions.lines()).map(|(number, board)| line(number, board)).collect()
    };
    let indexed = each(|number, board| format!("{number}\t{}\n", board.replace(' ', "\t")));
    let logged =
        each(|number, board| format!("best: [{board}], clashes: 0, restarts: {}\n", 4 * number));
    for output in [indexed, logged] {
        let ran = pipe(&output, "check --all 6 -");
        assert!(!ran.err.contains("give N") && !ran.err.contains("# "), "{ran:?}");
        assert!(ran.err.contains("line 1: "), "{ran:?}");
        ran.fails(2, "`grep -o`, since no option reads");
    }
    pipe("{1: 2, 2: 4, 3: 1, 4: 3}", "check 4 -").fails(2, "; add --form squares");
}

#[test]
fn an_instance_file_sets_the_problem() {
    let folder = tempdir().unwrap();
    fs::copy(sample("boards/blocked.lp"), folder.path().join("instance")).unwrap();
    let own = run_in(&folder, "list --board instance").ok();
    let n = own.lines().next().unwrap().split(' ').count();
    fs::write(folder.path().join("own"), &own).unwrap();
    fs::write(folder.path().join("all"), run(&format!("list {n}")).ok()).unwrap();
    run_in(&folder, "check --all --instance instance own").ok();
    run_in(&folder, &format!("check --instance instance {}", own.lines().next().unwrap())).ok();
    let all = run_in(&folder, "check --instance instance all");
    assert!(all.code == 1 && all.out.contains("stands on a blocked square"), "{all:?}");
    run_in(&folder, "check 99 --instance instance own").fails(2, "but N is 99");
    run_in(&folder, "check --instance own all").fails(2, "an instance is one");
    run_in(&folder, "check --instance - -").fails(2, "not both");
    run_in(&folder, "check 8 own all").fails(2, "takes one file");
    run_in(&folder, "check 8 a.txt b.txt").fails(2, "takes one file");
}
