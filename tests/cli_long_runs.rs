//! The command's contract for long runs.
#![cfg(feature = "cli")]

mod common;

use std::fs;

use common::command::{Ran, run, run_in};
use tempfile::{TempDir, tempdir};

/// Runs the calls that an incomplete merge suggests.
fn follow_advice(folder: &TempDir, merge: &Ran) {
    assert_eq!((merge.code, &merge.out[..]), (3, ""), "{merge:?}");
    for call in merge.err.lines().filter_map(|line| line.strip_prefix("  queens ")) {
        run_in(folder, call).ok();
    }
}

#[test]
fn chunks_are_ascending_and_add_up() {
    let all = run("13 --chunks all").ok();
    let lines: Vec<&str> = all.lines().collect();
    assert_eq!(lines.len(), 4096);
    assert_eq!(
        lines
            .iter()
            .map(|line| line.split_once(' ').unwrap().1.parse::<u64>().unwrap())
            .sum::<u64>(),
        73_712
    );
    assert_eq!(
        run("13 --chunks 700,16-18,17").ok().lines().collect::<Vec<_>>(),
        [16, 17, 18, 700].map(|chunk| lines[chunk])
    );
}

#[test]
fn merge_gives_the_calls_that_supply_what_is_missing() {
    let (folder, odd_name) = (tempdir().unwrap(), "it's $two; #2.ckpt");
    let quoted = shlex::try_quote(odd_name).unwrap();
    assert_eq!(run_in(&folder, "12 --method rows --shard 1/3 --checkpoint one").ok(), "");
    run_in(&folder, &format!("12 --method rows --shard 2/3 --checkpoint {quoted}")).ok();
    let two = fs::read(folder.path().join(odd_name)).unwrap();
    fs::write(folder.path().join(odd_name), &two[..two.len() / 2]).unwrap();
    follow_advice(&folder, &run_in(&folder, &format!("merge one {quoted}")));
    assert_eq!(run_in(&folder, &format!("merge one {quoted} q12-3-of-3.ckpt")).ok(), "14200\n");
}

#[test]
fn colorsplit_files_are_merged_and_audited() {
    let folder = tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let mut lines: Vec<String> =
        run("13 --chunks all").ok().lines().map(|line| format!("{line} 5 ok\n")).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut lines);
    let whole = lines.concat();
    write("colorsplit_n13.ckpt", &whole);
    write("sums", &whole);
    assert_eq!(run_in(&folder, "merge colorsplit_n13.ckpt").ok(), "73712\n");
    run_in(&folder, "merge sums").fails(2, "--size");
    assert_eq!(run_in(&folder, "merge sums --size 13").ok(), "73712\n");
    let audit = run_in(&folder, "audit colorsplit_n13.ckpt --seed 4");
    assert!(
        audit.code == 0 && audit.out.lines().count() == 3 && audit.err.contains("will take"),
        "{audit:?}"
    );

    write("torn_n13", &whole[..whole.len() - 3]);
    follow_advice(&folder, &run_in(&folder, "merge torn_n13"));
    assert_eq!(run_in(&folder, "merge torn_n13 q13-rest.ckpt").ok(), "73712\n");

    let right = lines.iter().find(|line| line.starts_with("700 ")).unwrap();
    write("wrong_n13", &whole.replace(&format!("\n{right}"), "\n700 4294967296 5 ok\n"));
    assert_eq!(run_in(&folder, "audit wrong_n13 --chunks 699").code, 0);
    assert_eq!(run_in(&folder, "audit wrong_n13 --chunks 699-701").code, 1);
    assert_eq!(run_in(&folder, "merge wrong_n13").code, 1);
    run_in(&folder, "merge wrong_n13 colorsplit_n13.ckpt").fails(1, "disagree");
}

#[test]
fn an_unwritable_checkpoint_fails_before_the_work() {
    run("28 --checkpoint no/such/folder").fails(2, "cannot write");
    run("28 --checkpoint .").fails(2, "not a regular file");
}

#[test]
fn estimate_gives_seconds_and_bytes() {
    let json = run("estimate 12 --format json").json();
    assert!(
        json["seconds"].as_f64().unwrap() > 0.0
            && json["bytes"].as_u64().unwrap() > 0
            && json["extrapolated"] == false
    );
}
