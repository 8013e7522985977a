//! The command's contract for counting: outputs, formats and exit codes.

use crate::common::command::{command, finish, run};

#[test]
fn a_count_is_one_number_and_one_summary_line() {
    let ran = run("14");
    assert_eq!((ran.code, &ran.out[..], ran.err.lines().count()), (0, "365596\n", 1));
    assert!(
        ran.err.contains("365,596 matches")
            && ran.err.contains("colour")
            && !ran.err.contains('\x1B'),
        "{ran:?}"
    );
    for arguments in [
        "count 8 -q",
        "-q 8",
        "-j 2 -q count 8 --method color",
        "8 --quiet --double-check --kernel scalar",
    ] {
        let ran = run(arguments);
        assert_eq!((ran.code, &ran.out[..], &ran.err[..]), (0, "92\n", ""), "{arguments}");
    }
}

#[test]
fn a_range_is_a_b_file() {
    for range in ["4..6", "4-6"] {
        let ran = run(range);
        assert_eq!((&ran.out[..], ran.err.lines().count()), ("4 2\n5 10\n6 4\n", 1));
    }
    assert_eq!(run("5..5 --torus").ok(), "5 10\n");
    assert_eq!(run("0..4 --unique --double-check").ok(), "0 1\n1 1\n2 0\n3 0\n4 1\n");
    assert_eq!(run("8 --nodes").ok(), "2057\n");
    assert_eq!(run("0..5 --nodes --method array").ok(), "0 1\n1 2\n2 3\n3 6\n4 17\n5 54\n");
    assert_eq!(run("6..8 --symmetry half-turn").ok(), "6 4\n7 8\n8 4\n");
    assert_eq!(run("33..34 --symmetry quarter-turn").ok(), "33 667904\n34 0\n");
}

#[test]
fn the_last_field_says_what_was_counted() {
    for (options, counted) in [
        ("", "solutions"),
        ("--torus", "torus"),
        ("--unique", "unique"),
        ("--nodes", "nodes"),
        ("--symmetry half-turn", "half-turn"),
        ("--symmetry quarter-turn", "quarter-turn"),
        ("--blocked a1", "board"),
        ("--queens a1 --torus", "torus-board"),
    ] {
        assert_eq!(run(&format!("5 {options} --format json")).json()["counted"], counted);
        let csv = run(&format!("5 {options} --format csv")).ok();
        assert!(csv.contains(",counted\n") && csv.ends_with(&format!(",{counted}\n")), "{csv}");
    }
    assert_eq!(run("1 --unique --format json").json()["classes_of_1"], "1");
}

#[test]
fn json_and_csv_have_the_same_fields() {
    let json = run("8 --format json -j 3 --method rows --kernel scalar").json();
    assert_eq!(
        (&json["n"], &json["count"], &json["threads"]),
        (&8.into(), &"92".into(), &3.into())
    );
    assert!(json["method"] == "rows" && json["kernel"] == "scalar" && json["seconds"].is_f64());
    let csv = run("7..8 --format csv -j 3 --kernel scalar").ok();
    let rows: Vec<&str> = csv.lines().collect();
    assert!(
        rows.len() == 3
            && rows[0].starts_with("n,count,method,kernel,threads,seconds")
            && rows[2].starts_with("8,92,rows,scalar,3,")
    );
    let unique = run("8 --unique --format json").json();
    assert_eq!(
        ["count", "classes_of_8", "classes_of_4", "classes_of_2"]
            .map(|name| unique[name].as_str().unwrap()),
        ["12", "11", "1", "0"]
    );
}

#[test]
fn the_environment_sets_the_default_threads() {
    let with = |threads: &str| {
        let mut command = command(".".as_ref(), "8 --format json");
        command.env("RAYON_NUM_THREADS", threads);
        finish(command, b"")
    };
    assert_eq!(with("5").json()["threads"], 5);
    let ignored = with("many");
    assert!(ignored.err.contains("warning: RAYON_NUM_THREADS"), "{ignored:?}");
    assert_eq!(ignored.json()["threads"], std::thread::available_parallelism().unwrap().get());
}

#[test]
fn verify_is_a_table() {
    let table = run("verify 9").ok();
    assert_eq!(table.lines().filter(|row| row.ends_with(" ok")).count(), 10);
    assert_eq!(
        table.lines().last().unwrap().split_whitespace().take(3).collect::<Vec<_>>(),
        ["9", "352", "352"]
    );
}

#[test]
fn bad_usage_exits_2_and_says_what_is_allowed() {
    let lacking = if cfg!(target_arch = "aarch64") { "8 --kernel avx2" } else { "8 --kernel neon" };
    for (arguments, cause) in [
        ("-3", "0 to 32"),
        ("33", "0 to 32"),
        ("eight", "0 to 32"),
        ("999999999999999999999999", "0 to 32"),
        ("1..33", "0 to 32"),
        ("verify 33", "0 to 32"),
        ("6..4", "4..6"),
        ("8 -j 0", "1 to 4096"),
        ("8 -j 1000000", "1 to 4096"),
        (lacking, "it has: scalar"),
        ("count", "give the size"),
        ("cuont 8", "'count'"),
        ("1..25 --method array", "at most 18"),
        ("8 --unique --torus", "empty, flat board"),
        ("8 --nodes --queens a1", "empty, flat board"),
        ("8 --nodes --unique", "neither"),
        ("8 --nodes --method colour", "rows method"),
        ("7 --method colour --torus", "rows method"),
        ("8 --symmetry half-turn --queens a1", "empty, flat board"),
        ("20 --nodes --double-check", "it takes at most 18"),
        ("129 --symmetry quarter-turn", "0 to 128"),
        ("8 --unique --chunks 1", "plain count"),
        ("8 --chunks 256", "0 to 255"),
        ("8 --chunks 1 --method rows", "colour"),
        ("4..8 --chunks all", "one count"),
        ("8 --shard 1/2", "--checkpoint"),
        ("8 --shard 3/2 --checkpoint unused", "no shard 3/2"),
        ("list 8 --unique --torus", "empty, flat board"),
        ("trace 5 --torus", "torus"),
        ("trace 9", "too large to read"),
        ("8 --queens a1 --blocked a1", "has a queen and is blocked"),
        ("solve 99999999999", "20000000"),
    ] {
        run(arguments).fails(2, cause);
    }
}

#[test]
fn help_and_the_machine() {
    assert!(run("").ok().contains("queens 18 --method rows"));
    assert!(run("--version").ok().contains(env!("CARGO_PKG_VERSION")));
    assert!(run("8 --help").ok().contains("--double-check"));
    assert!(run("info").ok().contains("scalar"));
    assert!(run("completions bash").ok().contains("--checkpoint"));
    assert!(run("man").ok().contains("\\-\\-checkpoint"));
}
