//! When the command takes the rings method, and how its files are merged beside those of colour.

use std::fs;

use crate::common::command::{run, run_in};
use tempfile::{TempDir, tempdir};

const Q_18: &str = "666090624";

fn method_of(folder: &TempDir, file: &str) -> String {
    let text = fs::read_to_string(folder.path().join(file)).unwrap();
    text.split(' ').find_map(|field| field.strip_prefix("method=")).unwrap().into()
}

#[test]
fn auto_takes_rings_on_even_boards_from_18() {
    for (problem, method, count) in [
        ("16", "colour", "14772512"),
        ("17", "colour", "95815104"),
        ("18", "rings", Q_18),
        ("18 --unique", "rings", "83263591"),
    ] {
        let counted = run(&format!("{problem} --format json")).json();
        assert!(counted["method"] == method && counted["count"] == count, "{counted}");
    }
}

#[test]
fn rings_are_refused_where_they_do_not_apply() {
    run("13 --method rings").fails(2, "odd size");
    run("12 --method rings --queens a1").fails(2, "another method");
    run("12 --method rings --chunks 0").fails(2, "colour method has chunks");
}

#[test]
fn shards_by_rings_are_merged_and_audited_and_have_parts_but_no_chunks() {
    let folder = tempdir().unwrap();
    run_in(&folder, "18 --shard 1/2 -j 1 --checkpoint a.ckpt").ok();
    run_in(&folder, "18 --shard 2/2 -j 3 --checkpoint b.ckpt").ok();
    assert_eq!(method_of(&folder, "b.ckpt"), "rings");
    assert_eq!(run_in(&folder, "merge a.ckpt b.ckpt").ok().trim(), Q_18);
    assert!(run_in(&folder, "audit a.ckpt b.ckpt --sample 5").ok().starts_with("passed"));

    let parts = run_in(&folder, "merge a.ckpt b.ckpt --parts").ok();
    let sum_of = |line: &str| line.split_once(' ').unwrap().1.parse::<u128>().unwrap();
    assert_eq!(parts.lines().map(sum_of).sum::<u128>().to_string(), Q_18);
    run_in(&folder, "merge a.ckpt b.ckpt --chunks all").fails(2, "--method colour");
}

#[test]
fn a_campaign_that_began_with_colour_goes_on_with_it() {
    let folder = tempdir().unwrap();
    run_in(&folder, "18 --method colour --shard 1/2 --checkpoint a.ckpt").ok();
    run_in(&folder, "18 --shard 1/2 --checkpoint a.ckpt").ok();
    run_in(&folder, "18 --shard 2/2 --checkpoint b.ckpt").ok();
    assert_eq!(method_of(&folder, "b.ckpt"), "colour");
    assert_eq!(run_in(&folder, "merge a.ckpt b.ckpt").ok().trim(), Q_18);

    // Another number of shards is another campaign.
    run_in(&folder, "18 --shard 1/9 --checkpoint c.ckpt").ok();
    assert_eq!(method_of(&folder, "c.ckpt"), "rings");
}
