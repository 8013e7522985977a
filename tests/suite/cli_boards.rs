//! The command's contract for boards.

use crate::common::command::{pipe, run};
use queens::Board;

#[test]
fn list_prints_every_form() {
    assert_eq!(run("list 4").ok(), "2 4 1 3\n3 1 4 2\n");
    assert_eq!(run("list 4 --format json").ok(), "[2,4,1,3]\n[3,1,4,2]\n");
    assert_eq!(run("list 4 --format fen --limit 1").ok(), "1Q2/3Q/Q3/2Q1\n");
    assert_eq!(
        run("list 4 --format grid").ok(),
        ". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n"
    );
    assert_eq!(run("list 8 --unique").ok().lines().count(), 12);
    assert_eq!(run("list 3").ok(), "");
    assert_eq!(run("list 9 --format svg").ok().matches("xlink:href=\"#queen\"").count(), 900);
}

#[test]
fn naucks_puzzle_has_two_completions() {
    assert_eq!(run("list 8 --queens b4,d5").ok(), "5 1 8 4 2 7 3 6\n5 7 1 4 2 8 6 3\n");
    assert_eq!(run("8 --queens 5:2,4:4 --double-check").ok(), "2\n");
}

#[test]
fn what_is_printed_reads_back_the_same() {
    for n in [1, 4, 5, 10, 11] {
        let expected: Vec<Vec<usize>> =
            Board::new(n).unwrap().solutions().unwrap().take(9).collect();
        for format in ["columns", "grid", "json", "fen"] {
            let printed = run(&format!("list {n} --limit 9 --format {format}")).ok();
            let boards = crate::common::read_boards(printed.as_bytes(), None).unwrap();
            let read: Vec<Vec<usize>> = boards
                .iter()
                .map(|board| board.queens().iter().map(|queen| queen.column).collect())
                .collect();
            assert_eq!(read, expected, "{n} {format}");
            assert_eq!(pipe(&printed, "check -").code, 0);
            let from_zero = run(&format!("list {n} --limit 9 --format {format} --from 0")).ok();
            let relisted = pipe(from_zero, &format!("solve --board - --format {format} --from 0"));
            let reread = queens::Reader::new().first_number(0).read(relisted.ok().as_bytes());
            assert_eq!(reread.unwrap().boards, boards, "{n} {format}");
        }
    }
    assert_eq!(pipe(run("solve 100000").ok(), "check -").code, 0);
}

#[test]
fn check_names_the_queens_that_attack() {
    assert_eq!(run("check 2 4 1 3").ok(), "");
    for (arguments, fault) in [
        ("check 3 1 2 4", "rows 2 and 3"),
        ("check 2 4 1 3 --torus", "rows 1 and 4"),
        ("check 2 4 0 3", "row 3 has no queen"),
        ("check 2 4 1 3 --blocked 1:2", "blocked"),
        ("check 2 4 1 3 --queens 1:1", "missing"),
    ] {
        let ran = run(arguments);
        assert!(ran.code == 1 && ran.out.contains(fault), "{ran:?}");
    }
    assert_eq!(pipe("1 ".repeat(50_000), "check -").out.lines().count(), 20);
    run("check 2 5 1 3").fails(2, "off the board");
}

#[test]
fn no_solution_is_exit_1_for_solve_and_0_for_count() {
    run("solve 3").fails(1, "no solution");
    run("solve 8 --queens a1,b2 --format svg").fails(1, "rows 7 and 8");
    let ran = run("8 --queens a1,b2");
    assert!(ran.code == 0 && ran.out == "0\n" && ran.err.contains("rows 7 and 8"), "{ran:?}");
}

#[test]
fn several_boards_give_one_result_each() {
    let file = "4\n....\n....\n....\n....\n2\n..\n..\n4\n.*..\n....\n....\n....\n0\n";
    assert_eq!(pipe(file, "count --board -").ok(), "2\n0\n1\n");
    let ran = pipe(file, "solve --board -");
    assert_eq!((ran.code, &ran.out[..]), (1, "2 4 1 3\nnone\n3 1 4 2\n"));
    pipe(file, "5 --board -").fails(2, "N is 5");
    run("count --board no-such-file").fails(2, "no-such-file");
}

#[test]
fn trace_tells_and_draws_the_search() {
    let text = run("trace 4").ok();
    assert!(
        text.starts_with("place 1:1\n  2:1 is attacked by 1:1\n")
            && text.contains("solution 2 4 1 3")
            && text.contains("back up from 1:1")
    );
    let dot = run("trace 4 --format dot").ok();
    assert_eq!(["->", "dead end", "solution"].map(|mark| dot.matches(mark).count()), [16, 4, 2]);
    assert_eq!(run("trace 8 --format dot").ok().matches("->").count(), 2056);
    let svg = run("trace 4 --format svg").ok();
    assert_eq!(["url(#squares)", ">★<", ">×<"].map(|mark| svg.matches(mark).count()), [17, 2, 4]);
}

#[test]
fn no_board_is_dropped_from_a_verdict() {
    for (file, verdicts) in [
        ("2 4 1 3\nSolution 2: 1 2 3 4", &[true, false][..]),
        ("2 4 1 3\n1 2 3 4 # second try", &[true, false]),
        ("Q\t\t\t\n\tQ\t\t\n\t\tQ\t\n\t\t\tQ\n", &[false]),
        ("1Q2/3Q/Q3/2Q1, Q3/1Q2/2Q1/3Q", &[true, false]),
    ] {
        let ran = pipe(file, "check --board - --format json");
        let read: Vec<bool> = ran.out.lines().map(|line| line.contains(":true")).collect();
        assert_eq!((ran.code, &read[..]), (1, verdicts), "{file}");
    }
}

#[test]
fn no_board_is_counted_as_another() {
    let count = |file: &str| pipe(file, "count --board -");
    count(r#"{"n":8,"queens":"b4,d5"}"#).fails(2, "`queens`");
    assert_eq!(count(&"q = [2, 4, 1, 3];\n----------\n".repeat(10)).ok(), "1\n".repeat(10));
    let titled = "Board 1\n1 0 0 0\nBoard 2\n0 1 0 0\nBoard 3\n0 0 1 0\nBoard 4\n0 0 0 1\n";
    assert_eq!(count(titled).ok(), "0\n1\n1\n0\n");
}

#[test]
fn the_summary_says_what_was_read() {
    let ran = pipe("Solving\n2 4 1 3\n# next\n1Q2/3Q/Q3/2Q1\n1\n.\n", "count --board -");
    let read = "read 3 boards of sizes 1 to 4 as columns and FEN and grid, 2 lines skipped";
    assert!(ran.err.contains(read), "{ran:?}");
}

#[test]
fn columns_may_be_numbered_from_0() {
    assert_eq!(run("check --from 0 1 3 0 2").ok(), "");
    assert_eq!(run("list 4 --from 0").ok(), "1 3 0 2\n2 0 3 1\n");
    assert_eq!(pipe("[1, -1, -1, -1]", "solve --board - --from 0").ok(), "1 3 0 2\n");
    let ran = run("check 1 3 0 2");
    assert!(ran.code == 0 && ran.err.contains("numbered from 0"), "{ran:?}");
    assert_eq!(run("check --from 1 1 3 0 2").code, 1);
    assert!(!run("check 2 4 0 3").err.contains("--from 0"));
    assert!(pipe("(0,1) (1,3) (2,0) (3,2)", "check -").err.starts_with("a solution"));
    pipe("(0,1) (1,3) (2,0) (3,2)", "count 4 --board -").fails(2, "--from 0");
    pipe("3 0 2 1\n", "count --board -").fails(2, "--from 0");
    pipe(".*..\n...*\n*...\n..*.\n", "check -").fails(2, "write Q for a queen");
}

#[test]
fn check_takes_squares_and_draws_attacks() {
    assert_eq!(run("check b4 d3 a2 c1").ok(), "");
    assert_eq!(run("check 1:2,2:4,3:1,4:3").ok(), "");
    assert!(run("check b4 d3 a2 d1").out.contains("share a column"));
    let ran = run("check 3 1 2 4 --format svg");
    assert!(ran.code == 1 && ran.out.contains("2:1 attacks 3:2"), "{ran:?}");
    for picture in [ran.out, run("solve 4 --format svg").ok(), run("trace 4 --format svg").ok()] {
        assert!([">a<", ">d<", ">4<"].iter().all(|label| picture.contains(label)));
    }
}

#[test]
fn the_walk_to_the_first_solution_has_a_board_at_each_node() {
    assert!(run("trace 8 --first").ok().ends_with("solution 1 5 8 6 3 7 2 4\n"));
    let svg = run("trace 8 --first --format svg").ok();
    assert_eq!(["url(#squares)", ">★<"].map(|mark| svg.matches(mark).count()), [114, 1]);
    assert_eq!(run("trace 8 --format svg").ok().matches("url(#squares)").count(), 2057);
}

#[test]
fn a_whole_output_is_graded() {
    for puzzle in ["8", "8 --queens b4", "8 --blocked diagonals", "7 --torus", "3"] {
        let (n, options) = puzzle.split_at(1);
        let all = run(&format!("list {puzzle}")).ok();
        assert_eq!(pipe(&all, &format!("check --all {n} - {options}")).code, 0, "{puzzle}");
    }
    let all = run("list 8").ok();
    let lines: Vec<&str> = all.lines().collect();
    let flawed = [&lines[2..], &lines[5..7]].concat().join("\n");
    let summary = pipe(&flawed, "check -");
    assert!(summary.code == 0 && summary.err.contains("90 distinct"), "{summary:?}");
    let graded = pipe(&flawed, "check --all - -q");
    assert_eq!(graded.code, 1);
    assert!(graded.out.contains(&format!("missing: {}", lines[0])), "{graded:?}");
    assert!(graded.out.contains("failed: 0 illegal, 2 repeated and 2 missing for N = 8;"));
}

#[test]
fn a_grading_prints_the_faults_and_then_its_verdict() {
    let all = run("list 8").ok();
    let passed = pipe(&all, "check --all 8 -").ok();
    assert_eq!(
        passed,
        "passed: N = 8 has 92 solutions, and each is here once; the file states no total\n"
    );

    let with_illegal = all.clone() + "1 1 1 1 1 1 1 1\n1 5 8 6 3 7 2 9\n1 5 8 6 3 7 2\n";
    let failed = pipe(&with_illegal, "check --all 8 -");
    let lines: Vec<&str> = failed.out.lines().collect();
    assert_eq!(failed.code, 1, "{failed:?}");
    assert!(lines.iter().all(|line| !line.contains("board 92")), "{failed:?}");
    assert!(failed.out.contains("board 94: line 94: column 9 of row 8 is off the board"));
    assert!(failed.out.contains("board 95: line 95: this board has the size 7"));
    assert_eq!(
        lines.last(),
        Some(&"failed: 3 illegal, 0 repeated and 0 missing for N = 8; the file states no total")
    );

    let wrong_total = pipe(&(all + "96\n"), "check --all -");
    assert!(wrong_total.code == 1 && wrong_total.out.contains("96 is wrong"), "{wrong_total:?}");
}

#[test]
fn the_json_of_a_grading_ends_with_its_verdict() {
    let ran = pipe("2 4 1 3\n2 4 1 3\n1 2 3 4\n", "check --all - --format json");
    let last: serde_json::Value = serde_json::from_str(ran.out.lines().last().unwrap()).unwrap();
    assert_eq!(ran.code, 1);
    assert_eq!(last["verdict"], "failed");
    assert_eq!(last["illegal"], 1);
    assert_eq!(last["first_repeated"], serde_json::json!([{"board": 2, "repeats": 1}]));
    assert_eq!(last["first_missing"], serde_json::json!([[3, 1, 4, 2]]));
}

#[test]
fn a_graded_file_does_not_set_its_own_problem() {
    let one_of_two = "*Q**\n***Q\nQ***\n**Q*\n";
    assert_eq!(pipe(one_of_two, "check --all 4 -").code, 1);
    assert_eq!(pipe(one_of_two.replace('*', "#"), "check --all -").code, 1);
    assert_eq!(pipe(one_of_two, "check --all 4 - --queens b4").code, 0);
}

#[test]
fn a_named_form_guesses_nothing() {
    assert_eq!(pipe("4 2 4 1 3\n", "count --board - --form columns").ok(), "0\n");
    assert_eq!(pipe(".*..\n...*\n*...\n..*.\n", "count --board - --form grid").ok(), "1\n");
    pipe("Title\n2 4 1 3\n", "check - --form columns").fails(2, "line 1");
    pipe("2 4 1 3\n", "check - --form fen").fails(2, "of the form columns, not FEN");
    pipe("2 4 1 3\n$3, 1, 4, 2$\n", "check -").fails(2, "--form columns");
    assert_eq!(pipe("<2 & 4\n1 & 3> 3 1\n# done\n4 2", "check --all 4 - --form columns").code, 0);
    assert_eq!(pipe("1 2 2 4 3 1 4 3", "check 4 - --form squares").code, 0);
    pipe("2 4 1 3\n3 1\n4\n", "check 4 - --form columns").fails(2, "line 2");
    assert_eq!(pipe("OXOO\nOOOX\nXOOO\nOOXO\n", "check - --signs XO").code, 0);
    assert_eq!(pipe(".*..\n...*\n*...\n..*.\n", "count --board - --signs '*.'").ok(), "1\n");
}

#[test]
fn check_opens_a_file_and_counts_all_faults() {
    assert_eq!(run(&format!("check '{}'", crate::common::sample("boards/clingo.txt"))).code, 0);
    assert!(run("check 1 1 1 1 1 1 1 1").out.contains("the first 20 of 28 faults"));
    assert!(run("check --from 0 0 0 3 1").out.contains("rows 0 and 1 attack"));
    assert!(run("trace 4 --from 0").ok().contains("0:0"));
}

#[test]
fn list_takes_a_symmetry() {
    let is_kept = |line: &&str| {
        let columns: Vec<usize> = line.split(' ').map(|it| it.parse().unwrap()).collect();
        columns.iter().zip(columns.iter().rev()).all(|(a, b)| a + b == 10)
    };
    let all = run("list 9").ok();
    let symmetric = run("list 9 --symmetry half-turn").ok();
    assert_eq!(Vec::from_iter(symmetric.lines()), Vec::from_iter(all.lines().filter(is_kept)));
    assert_eq!(run("list 12 --symmetry quarter-turn").ok().lines().count(), 8);
}

#[test]
fn a_picture_that_is_too_tall_comes_with_advice() {
    assert!(run("trace 8 --format svg").err.contains("--first"));
}

#[test]
fn a_file_of_many_small_boards_is_counted_in_order_on_every_thread() {
    let flat =
        (0..).map(|seed| crate::common::oracle::Puzzle::random(seed, 8)).filter(|it| it.n >= 4);
    let puzzles: Vec<_> =
        flat.map(|it| crate::common::oracle::Puzzle { torus: false, ..it }).take(800).collect();
    let mut boards: Vec<String> = puzzles.iter().map(|it| it.board().to_string()).collect();
    let mut counts: Vec<String> = puzzles.iter().map(|it| it.count().to_string()).collect();
    boards.insert(20, queens::Board::new(12).unwrap().to_string());
    counts.insert(20, "14200".into());
    let ran = pipe(boards.join("\n\n"), "count --board - --form grid -j 3");
    assert!(ran.err.contains("3 threads"), "{}", ran.err);
    assert_eq!(ran.ok(), counts.join("\n") + "\n");
}

#[test]
fn a_list_on_threads_keeps_its_limit_and_its_classes() {
    let all = run("list 13 -j 3 --format grid").ok();
    assert_eq!(all.len(), 73_712 * (2 * 13 * 13 + 1) - 1);
    assert!(all.starts_with(&run("list 13 -j 3 --format grid --limit 45000").ok()));
    assert_eq!(run("list 13 -j 3 --limit 45000").ok().lines().count(), 45_000);
    assert_eq!(run("list 14 -j 3 --unique").ok().lines().count(), 45_752);
}
