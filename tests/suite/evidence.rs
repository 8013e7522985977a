//! What `merge` and `audit` say of who counted, and of how far a total was checked.

use std::fs;

use crate::common::command::{run, run_in};
use crate::common::sample;
use serde_json::Value;
use tempfile::tempdir;

fn check<'a>(merged: &'a Value, name: &str) -> &'a Value {
    &merged["checks"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["result"]
}

#[test]
fn merge_names_each_run_and_each_check() {
    let folder = tempdir().unwrap();
    run_in(&folder, "14 --shard 1/2 -j 1 --kernel scalar --checkpoint a").ok();
    run_in(&folder, "14 --shard 2/2 -j 2 --checkpoint b").ok();
    let ran = run_in(&folder, "merge a b a --format json");
    assert!(ran.err.contains("core-hours") && ran.err.contains("scalar kernel"), "{ran:?}");
    let merged = ran.json();
    let runs = merged["runs"].as_array().unwrap();
    let seconds: f64 = runs.iter().map(|run| run["cpu_seconds"].as_f64().unwrap()).sum();
    assert!(runs.len() == 2 && seconds > 0.0, "{merged}");
    assert!((merged["core_hours"].as_f64().unwrap() * 3600.0 - seconds).abs() < 1e-9);
    assert!(runs.iter().all(|run| run["version"] == env!("CARGO_PKG_VERSION")));
    assert!(runs.iter().any(|run| run["kernel"] == "scalar" && run["threads"] == 1));
    for name in ["checksum", "coverage", "published", "half-turn"] {
        assert_eq!(check(&merged, name), "passed");
    }
    assert_eq!(run_in(&folder, "merge a b --chunks all").ok(), run("14 --chunks all").ok());
}

#[test]
fn a_file_of_an_earlier_release_does_not_know_who_counted() {
    let folder = tempdir().unwrap();
    fs::copy(sample("v1-colour-n9.ckpt"), folder.path().join("old")).unwrap();
    run_in(&folder, "9 --checkpoint old").ok();
    let merged = run_in(&folder, "merge old");
    assert!(merged.out == "352\n" && merged.err.contains("unknown"), "{merged:?}");
}

#[test]
fn a_total_that_is_wrong_modulo_8_fails_the_half_turn_check() {
    let folder = tempdir().unwrap();
    let lines = (0..256).map(|chunk| format!("{chunk} {} 5 ok\n", if chunk == 0 { 94 } else { 0 }));
    fs::write(folder.path().join("n8"), lines.collect::<String>()).unwrap();
    let ran = run_in(&folder, "merge n8 --format json");
    assert_eq!(ran.code, 1);
    assert_eq!(check(&serde_json::from_str(&ran.out).unwrap(), "half-turn"), "failed");
}

#[test]
#[cfg(unix)]
fn a_run_that_is_killed_has_noted_its_time() {
    use crate::common::process::{spawn, stop, wait_until};

    let folder = tempdir().unwrap();
    let child = spawn(&folder, "24 -j 1 --checkpoint saved");
    let text = || fs::read_to_string(folder.path().join("saved")).unwrap_or_default();
    wait_until(|| text().matches("#run").count() > 1);
    stop(child, rustix::process::Signal::KILL);
    let runs = queens::merge(&[folder.path().join("saved")], None).unwrap().runs;
    assert!(matches!(&runs[..], [Some(run)] if run.cpu_seconds > 0.1), "{runs:?}");
}

#[test]
fn audit_says_what_share_it_covered() {
    let folder = tempdir().unwrap();
    run_in(&folder, "13 --shard 1/2 --checkpoint half").ok();
    run_in(&folder, "13 --checkpoint whole").ok();
    let share = |arguments: &str| {
        let said = run_in(&folder, &format!("audit {arguments}")).ok();
        let (front, _) = said.rsplit_once("% of the work").unwrap();
        front.rsplit(' ').next().unwrap().parse::<f64>().unwrap()
    };
    assert_eq!(share("whole --sample all"), 100.0);
    assert!((40.0..60.0).contains(&share("half --sample all")));
    assert!(share("whole --sample 3") < 5.0);
    assert_eq!(run_in(&folder, "audit whole").ok().lines().count(), 1);
}

#[test]
fn the_samples_of_format_version_3_resume() {
    let folder = tempdir().unwrap();
    for (method, problem, total) in [
        ("array", "7", "40\n"),
        ("permutations", "6", "4\n"),
        ("tightest", "8", "92\n"),
        ("images", "13 --symmetry half-turn", "136\n"),
    ] {
        fs::copy(sample(&format!("v3-{method}.ckpt")), folder.path().join(method)).unwrap();
        let resumed = run_in(&folder, &format!("{problem} --checkpoint {method}"));
        assert!(resumed.err.starts_with("resumed") && resumed.err.contains(method), "{resumed:?}");
        let merged = run_in(&folder, &format!("merge {method}"));
        assert!(merged.out == total && merged.err.contains("2026-12-29"), "{merged:?}");
    }
}

#[test]
fn the_samples_of_format_version_4_resume() {
    let folder = tempdir().unwrap();
    for (name, problem, total) in [("rings", "16", "14772512\n"), ("bookmark", "11", "2680\n")] {
        fs::copy(sample(&format!("v4-{name}.ckpt")), folder.path().join(name)).unwrap();
        assert_eq!(run_in(&folder, &format!("merge {name}")).code, 3);
        let resumed = run_in(&folder, &format!("{problem} --checkpoint {name}"));
        assert!(resumed.err.starts_with("resumed") && resumed.out == total, "{resumed:?}");
        let merged = run_in(&folder, &format!("merge {name}"));
        assert!(merged.out == total && merged.err.contains("2026-12-31"), "{merged:?}");
    }
}

#[test]
fn the_sample_of_format_version_5_resumes_and_a_campaign_by_rows_goes_on_with_it() {
    let folder = tempdir().unwrap();
    fs::copy(sample("v5-triangles.ckpt"), folder.path().join("1.new")).unwrap();
    assert!(
        run_in(&folder, "13 --torus --shard 1/2 --checkpoint 1.new").err.starts_with("resumed")
    );
    run_in(&folder, "13 --torus --method rows --shard 1/2 --checkpoint 1.old").ok();
    for (age, method) in [("new", "triangles"), ("old", "rows")] {
        run_in(&folder, &format!("13 --torus --shard 2/2 --checkpoint 2.{age}")).ok();
        let merged = run_in(&folder, &format!("merge 1.{age} 2.{age} --format json")).json();
        assert!(merged["count"] == "4524" && merged["method"] == method, "{merged}");
        run_in(&folder, &format!("audit 1.{age} 2.{age} --sample all --kernel scalar")).ok();
    }
    let checked = run_in(&folder, "13 --torus --double-check --format json").json();
    assert!(checked["method"] == "triangles" && checked["second_method"] == "rows", "{checked}");
}

/// The two kinds of table: how to count a board that has it, and how `merge` prints it.
const TABLES: [(&str, &str, &str); 2] =
    [("chunks", "--method colour", "--chunks all"), ("parts", "--method rings", "--parts")];

#[test]
fn a_printed_table_is_merged_and_audited_in_every_format() {
    for (table, method, option) in TABLES {
        let folder = tempdir().unwrap();
        run_in(&folder, &format!("14 {method} --checkpoint count")).ok();
        for format in ["text", "csv", "json"] {
            let printed = run_in(&folder, &format!("merge count {option} --format {format}")).ok();
            fs::write(folder.path().join("table"), printed).unwrap();
            run_in(&folder, "merge table").fails(2, "--table chunks");
            let merged =
                run_in(&folder, &format!("merge table --table {table} --size 14 --format json"))
                    .json();
            assert!(
                merged["count"] == "365596" && check(&merged, "checksum") == "skipped",
                "{merged}"
            );
            let audited =
                run_in(&folder, &format!("audit table --table {table} --size 14 --sample 20")).ok();
            assert!(audited.starts_with("passed"), "{audited}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_table_is_read_whole_from_a_pipe() {
    // The table of chunks is longer than what is read to tell a file's kind, and that of parts is shorter.
    for (table, method, option) in TABLES {
        let folder = tempdir().unwrap();
        run_in(&folder, &format!("14 {method} --checkpoint count")).ok();
        let printed = run_in(&folder, &format!("merge count {option}")).ok();
        let arguments = format!("merge /dev/stdin --table {table} --size 14");
        assert_eq!(crate::common::command::pipe(printed, &arguments).ok().trim(), "365596");
    }
}

#[test]
fn a_falsified_line_of_a_table_is_named() {
    for (table, method, option) in TABLES {
        let folder = tempdir().unwrap();
        run_in(&folder, &format!("12 {method} --checkpoint count")).ok();
        let printed = run_in(&folder, &format!("merge count {option}")).ok();
        let write_with_third_line = |third: &str| {
            let mut lines: Vec<&str> = printed.lines().collect();
            lines[2] = third;
            fs::write(folder.path().join("q12.txt"), lines.join("\n")).unwrap();
        };
        write_with_third_line("2 88888");
        let audited = run_in(&folder, &format!("audit q12.txt --table {table} --sample all"));
        assert!(audited.code == 1 && audited.out.contains("line 3"), "{audited:?}");
        assert_eq!(run_in(&folder, &format!("merge q12.txt --table {table}")).code, 1);
        // A spreadsheet rounds long numbers like this.
        write_with_third_line("2 8.9E+4");
        run_in(&folder, &format!("merge q12.txt --table {table}")).fails(2, "line 3");
    }
}
