//! The command's contract for long runs.

use std::fs;

use crate::common::command::{Ran, run, run_in};
use serde_json::Value;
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
    let folder = tempdir().unwrap();
    let odd_name = "it's $two; #2.ckpt";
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
    run_in(&folder, "merge colorsplit_n13.ckpt sums").fails(2, "--size");
    assert_eq!(run_in(&folder, "merge sums --size 13").ok(), "73712\n");
    let audit = run_in(&folder, "audit colorsplit_n13.ckpt --seed 4 --sample 3");
    assert!(audit.err.contains("will take"), "{audit:?}");
    assert!(audit.ok().starts_with("passed: no difference in 3 of 4,096 records"));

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
fn estimate_plans_for_cores_and_shards() {
    let number = |json: &Value, name: &str| json[name].as_f64().unwrap();
    let here = run("estimate 12 -j 1 --seconds 0.2 --format json").json();
    assert!(number(&here, "seconds") > 0.0 && number(&here, "bytes") > 0.0);
    assert_eq!(here["extrapolated"], false);

    let planned = run("estimate 15 --seconds 0.2 -j 4096 --shards 4 --format json").json();
    let [seconds, hours, shard] =
        ["seconds", "core_hours", "shard_seconds"].map(|it| number(&planned, it));
    assert!((hours * 3600.0 / seconds - 4096.0).abs() < 1e-6, "{planned}");
    assert!((0.25..0.4).contains(&(shard / seconds)), "{planned}");
    assert!(planned["extrapolated"] == true && number(&planned, "shard_bytes") > 0.0);
    let text = run("estimate 12 --seconds 0.2 -j 4096 --shards 4").ok();
    assert!(
        ["core-hours", "extrapolation", "longest of 4 shards"].iter().all(|it| text.contains(it))
    );
}

#[test]
fn merge_gives_a_shard_the_share_that_resuming_gives_it_and_goes_by_its_pace() {
    let folder = tempdir().unwrap();
    let shard = "18 --shard 1/3 --checkpoint half";
    run_in(&folder, shard).ok();
    let text = fs::read_to_string(folder.path().join("half")).unwrap();
    let (work, notes): (Vec<&str>, Vec<&str>) =
        text.lines().partition(|line| line.starts_with(char::is_numeric));
    let half = [&notes[..], &work[..work.len() * 4 / 5], &[""]].concat().join("\n");
    fs::write(folder.path().join("half"), half).unwrap();
    let status = run_in(&folder, "merge half").err;
    let resumed = run_in(&folder, shard).err;
    let share = resumed.split("; ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(status.contains(&format!("({share} of shard 1/3)")), "{status}{resumed}");
    assert!(status.contains("at the pace so far"), "{status}");
}

#[test]
fn merge_is_a_short_status() {
    let folder = tempdir().unwrap();
    for shard in [1, 2, 7] {
        run_in(&folder, &format!("15 --shard {shard}/600 --checkpoint {shard}")).ok();
    }
    let second = fs::read(folder.path().join("2")).unwrap();
    fs::write(folder.path().join("2"), &second[..second.len() / 2]).unwrap();
    let status = run_in(&folder, "merge 1 2 7");
    assert!(status.err.lines().count() <= 15 && status.err.contains("% is done"), "{status:?}");
    status.fails(3, "--array=2-6,8-600");

    let ran = run_in(&folder, "merge 1 2 7 --format json");
    let json: Value = serde_json::from_str(&ran.out).unwrap();
    assert!(ran.code == 3 && json["count"].is_null() && json["array"] == "2-6,8-600");
    assert!((0.003..0.006).contains(&json["fraction"].as_f64().unwrap()), "{}", json["fraction"]);
    assert_eq!(json["unfinished_shards"], serde_json::json!([2]));
    assert_eq!(json["commands"].as_array().unwrap().len(), 598);

    let scattered: String = (0..2048).map(|half| format!("{} 0 5 ok\n", 2 * half)).collect();
    fs::write(folder.path().join("n13"), scattered).unwrap();
    let status = run_in(&folder, "merge n13");
    assert!(status.err.len() < 1500, "{status:?}");
    status.fails(3, "2,048 chunks missing: 1,3,5");
}

#[test]
fn audit_takes_several_files_and_counts_their_damage() {
    let folder = tempdir().unwrap();
    for shard in [1, 2] {
        run_in(&folder, &format!("9 --shard {shard}/2 --checkpoint {shard}")).ok();
    }
    let second = fs::read_to_string(folder.path().join("2")).unwrap();
    fs::write(folder.path().join("2"), second + "1 2 3 00000000\n4 5").unwrap();
    let ran = run_in(&folder, "audit 1 2 --chunks all -q");
    assert!(ran.err.contains("2 damaged lines"), "{ran:?}");
    assert!(ran.ok().contains("100% of the work"));
    let records = run_in(&folder, "audit 1 2 --chunks all --format json").ok();
    assert!(records.contains(r#""file":"1""#) && records.contains(r#""file":"2""#), "{records}");
}

#[test]
fn chunks_may_stand_one_to_a_line() {
    let folder = tempdir().unwrap();
    let expected = run("13 --chunks 3,16-18").ok();
    fs::write(folder.path().join("todo"), "\u{FEFF}# left\r\n3\r\n\r\n16 - 18\r\n").unwrap();
    for list in ["'3\n16\n17\n18\n'", "'3, 16 17 18'", "todo"] {
        assert_eq!(run_in(&folder, &format!("13 --chunks {list}")).ok(), expected);
    }
    run("13 --chunks ''").fails(2, "empty");
    run("13 --chunks '3\nx'").fails(2, "`x` is no chunk");
}

/// The options of each kind of problem, and the name of its sample of format 2.
const PROBLEMS: [(&str, &str); 9] = [
    ("8 --unique --method colour", "unique"),
    ("7 --torus", "torus"),
    ("7 --nodes", "nodes"),
    ("11 --symmetry half-turn", "half-turn"),
    ("17 --symmetry quarter-turn", "quarter-turn"),
    ("9 --queens 2:5 --blocked 1:1 --method colour", "given"),
    ("7 --blocked 2:3,5:5 --method colour", "blocked"),
    ("7 --torus --queens 1:1", "torus-board"),
    (
        "35 --queens 1:3,2:16,3:35,4:30,5:27,6:34,7:12,8:20,9:1,13:32,14:11,18:2,19:25,23:31,24:5,28:18,29:23,33:29,34:22",
        "wide",
    ),
];

#[test]
fn shards_of_any_problem_merge_to_the_output_of_the_whole_run() {
    for (problem, _) in PROBLEMS {
        let folder = tempdir().unwrap();
        let whole = run(&format!("{problem} --format json")).json();
        run_in(&folder, &format!("{problem} --shard 2/3 --checkpoint two")).ok();
        follow_advice(&folder, &run_in(&folder, "merge two"));
        let names =
            fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
        let files = names.collect::<Vec<_>>().join(" ");
        let merged = run_in(&folder, &format!("merge {files} --format json")).json();
        for (name, value) in whole.as_object().unwrap() {
            let is_of_a_run = ["kernel", "threads", "seconds"].contains(&&name[..]);
            assert!(is_of_a_run || merged[name] == *value, "{problem}: {name}");
        }
        run_in(&folder, &format!("audit {files} --sample 1000 -q")).ok();
        assert_eq!(
            run(&format!("estimate {problem} --seconds 0.1 --format json")).json()["counted"],
            whole["counted"]
        );
    }
}

#[test]
fn the_samples_of_format_version_2_resume_and_no_other_problem_takes_them() {
    let folder = tempdir().unwrap();
    for (problem, name) in PROBLEMS {
        let saved = fs::read(crate::common::sample(&format!("v2-{name}.ckpt"))).unwrap();
        fs::write(folder.path().join(name), &saved).unwrap();
        let n = problem.split(' ').next().unwrap();
        let refused =
            run_in(&folder, &format!("{n} --blocked 3:1 --queens 1:2 --checkpoint {name}"));
        assert!(refused.err.contains("is a checkpoint for"), "{refused:?}");
        refused.fails(2, "with queens on 1:2 with 3:1 blocked");
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), saved);

        assert_eq!(run_in(&folder, &format!("merge {name}")).code, 3, "{name}");
        run_in(&folder, &format!("audit {name} --sample 9999 -q")).ok();
        let resumed = run_in(&folder, &format!("{problem} --checkpoint {name}"));
        assert!(
            resumed.err.starts_with("resumed") && !resumed.err.contains("damaged"),
            "{resumed:?}"
        );
        assert_eq!(resumed.ok(), run(problem).ok());
    }
    run_in(&folder, "merge torus nodes").fails(2, "cannot be merged");
    run_in(&folder, "7 --checkpoint torus").fails(2, "on a torus");
}

/// An earlier release may have chosen another method for a board than today's rule does.
#[test]
fn a_campaign_whose_shards_differ_in_method_is_completed_by_the_advice() {
    let folder = tempdir().unwrap();
    for (shard, method) in [(1, "rows"), (2, "rows"), (3, "colour")] {
        let part = format!("--method {method} --shard {shard}/3 --checkpoint {shard}");
        run_in(&folder, &format!("10 --blocked c3 {part}")).ok();
    }
    let merge = run_in(&folder, "merge 1 2 3");
    assert!(
        merge.err.contains("3 is left out") && merge.err.contains("--method rows"),
        "{merge:?}"
    );
    follow_advice(&folder, &merge);
    let merged = run_in(&folder, "merge 1 2 3 q10-board-rows-3-of-3.ckpt");
    assert_eq!(merged.ok(), run("10 --blocked c3").ok());
}

#[test]
fn a_double_check_has_a_second_method_for_symmetric_solutions_and_a_file_for_each_count() {
    let folder = tempdir().unwrap();
    let call = "12 --symmetry quarter-turn --double-check --checkpoint saved --format json";
    let json = run_in(&folder, call).json();
    assert!(json["count"] == "8" && json["second_method"] == "images", "{json}");
    assert_eq!(run_in(&folder, "merge saved.2").ok(), "8\n");
}
