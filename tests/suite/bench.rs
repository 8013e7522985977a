//! The benchmark: its work, its file and its comparison. No test here depends on a speed.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::common::command::{run, run_in};
use crate::common::sample;
use queens::{Counter, Kernel, Workload};
use serde_json::Value;
use tempfile::tempdir;

fn saved() -> Value {
    serde_json::from_slice(&fs::read(sample("v1-bench.json")).unwrap()).unwrap()
}

#[test]
fn signatures_depend_on_no_kernel_and_no_thread_count() {
    for workload in Workload::ALL {
        let signature = |kernel, threads| {
            Counter::new()
                .kernel(kernel)
                .threads(threads)
                .measure(workload, Duration::ZERO)
                .unwrap()
                .signature
        };
        let expected = signature(Kernel::Scalar, 1);
        assert!(
            Kernel::available().into_iter().all(|kernel| signature(kernel, 3) == expected),
            "{workload}"
        );
    }
}

#[test]
fn a_sweep_is_printed_saved_and_drawn() {
    let folder = tempdir().unwrap();
    let ran = run_in(
        &folder,
        "bench --quick --scaling -j 2 --format csv --output result.json --chart chart.svg",
    );
    let is_fully_optimised = env!("QUEENS_OPT_LEVEL") == "3" && !cfg!(debug_assertions);
    assert_eq!(ran.err.contains("debug build"), !is_fully_optimised, "{ran:?}");
    let csv = ran.ok();
    let released =
        "workload,kernel,threads,solutions_per_second,spread,batch_seconds,speed_up,efficiency,";
    assert!(csv.lines().count() == 7 && csv.starts_with(released), "{csv}");
    assert!(csv.contains(",cpu,workload_version,program_version,"), "{csv}");
    assert!(fs::read_to_string(folder.path().join("chart.svg")).unwrap().contains("rows-vector"));

    let result: Value =
        serde_json::from_slice(&fs::read(folder.path().join("result.json")).unwrap()).unwrap();
    let saved = saved();
    assert!(saved.as_object().unwrap().keys().all(|field| result.get(field).is_some()));
    let best = &result["workloads"][0]["runs"][0]["solutions_per_second"]["best"];
    let in_csv: f64 = csv.lines().nth(1).unwrap().split(',').nth(3).unwrap().parse().unwrap();
    assert!((in_csv - best.as_f64().unwrap()).abs() < 1.0, "{csv}");
    assert_eq!(result["signature"], saved["signature"]);
    let score = ["low", "best", "high"].map(|it| result["all_thread_score"][it].as_f64().unwrap());
    assert!(score[0] < score[1] && score[1] < score[2] && result["score_version"] == 2);
    // Other tests run beside this one, so the machine may well be busy.
    let compared = run_in(&folder, "bench --compare result.json result.json").ok();
    assert!(compared.contains("within the noise") || compared.contains("  busy"), "{compared}");
}

#[test]
fn the_sample_of_format_version_1_is_compared() {
    let folder = tempdir().unwrap();
    let mut other = saved();
    other["one_thread_score"]["median"] =
        (other["one_thread_score"]["median"].as_f64().unwrap() * 3.0).into();
    other["program_version"] = "99.0.0".into();
    other["workloads"][0]["name"] = "=1+1".into();
    let utf16: Vec<u8> =
        format!("\u{FEFF}{other:#}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path().join("b.json"), utf16).unwrap();
    fs::copy(sample("v1-bench.json"), folder.path().join("a.json")).unwrap();

    let table = run_in(&folder, "bench --compare a.json b.json").ok();
    assert!(
        table.lines().any(|row| row.starts_with("one-thread score")
            && row.contains("3.00")
            && row.ends_with("B is faster")),
        "{table}"
    );
    assert!(
        run_in(&folder, "bench --compare b.json b.json --format csv")
            .ok()
            .contains("\"'=1+1, one thread\"")
    );

    other["format_version"] = 2.into();
    fs::write(folder.path().join("b.json"), other.to_string()).unwrap();
    run_in(&folder, "bench --compare a.json b.json").fails(2, "format version is 2");
}

/// The sample, so many times as fast, and with one field changed.
fn variant(folder: &Path, name: &str, speed: f64, (field, value): (&str, Value)) {
    let mut result = saved();
    for score in ["one_thread_score", "all_thread_score"] {
        result[score]["median"] = (result[score]["median"].as_f64().unwrap() * speed).into();
    }
    result[field] = value;
    fs::write(folder.join(name), result.to_string()).unwrap();
}

#[test]
fn any_number_of_results_is_ranked_and_overlaps_share_a_rank() {
    let folder = tempdir().unwrap();
    for (name, speed) in [("slow", 1.0), ("fast", 4.0), ("close", 3.9), ("middle", 2.0)] {
        variant(folder.path(), name, speed, ("cpu", format!("=CPU {name}").into()));
    }
    let csv = run_in(&folder, "bench --compare slow fast close middle --format csv").ok();
    let starts = [
        "rank,",
        "1,B,fast,\"ahead of D, A\"",
        "1,C,close,\"ahead of D, A\"",
        "3,D,middle,",
        "4,A,slow,,",
    ];
    assert!(csv.lines().zip(starts).all(|(row, start)| row.starts_with(start)), "{csv}");
    assert!(csv.lines().count() == 5 && csv.contains(",'=CPU fast,"), "{csv}");
    assert!(run_in(&folder, "bench --compare slow").ok().contains("=CPU slow"));
    let overlapping = run_in(&folder, "bench --compare fast close").ok();
    assert!(!overlapping.contains("faster") && !overlapping.contains("ahead"), "{overlapping}");
}

#[test]
fn unlike_runs_get_their_figures_and_no_verdict() {
    let folder = tempdir().unwrap();
    variant(folder.path(), "a", 1.0, ("threads", 2.into()));
    let is_unjudged = |files: &str, difference: &str| {
        for format in ["text", "json", "csv"] {
            let ran = run_in(&folder, &format!("bench --compare {files} --format {format}"));
            assert!(ran.err.contains(difference), "{ran:?}");
            let out = ran.ok();
            assert!(
                out.contains("not comparable") && !out.contains("faster") && !out.contains("ahead"),
                "{out}"
            );
        }
    };
    for (change, difference) in [
        (("workload_version", 9.into()), "workload version (1 and 9)"),
        (("score_version", 2.into()), "score version (1 and 2)"),
    ] {
        variant(folder.path(), "b", 5.0, change);
        is_unjudged("a b", difference);
        is_unjudged("a b a", difference);
    }
    run_in(&folder, "bench --size 8 --quick -j 1 --output 8").ok();
    let of_eight = fs::read_to_string(folder.path().join("8")).unwrap();
    fs::write(folder.path().join("3"), of_eight.replace("\"size\": 8", "\"size\": 3")).unwrap();
    is_unjudged("3 8", "size (3 and 8)");
    is_unjudged("a 8", "size (none and 8)");
}

#[test]
fn whole_counts_are_timed_and_checked() {
    let json = run("bench --size 10 --quick -j 2 --format json").json();
    assert!(json["count"] == "724" && json["size"] == 10 && json["threads"] == 2, "{json}");
    let times = ["low_seconds", "seconds", "high_seconds"].map(|it| json[it].as_f64().unwrap());
    assert!(0.0 < times[0] && times[0] < times[1] && times[1] < times[2], "{json}");
    assert_eq!(
        run("bench --size 8 --quick --scaling -j 3 --format csv").ok().matches(",8,92,").count(),
        3
    );
    run("bench --size 30").fails(2, "no published count");
}

#[test]
fn the_results_that_the_project_keeps_are_of_todays_workload() {
    let machines = fs::read_dir("results").unwrap().map(|it| it.unwrap().path().join("bench.json"));
    let files: Vec<_> = machines.filter(|file| file.exists()).collect();
    assert!(!files.is_empty());
    for file in files {
        let row = run(&format!("bench --compare {} --format json", file.display())).json();
        assert!(row["workload_version"] == Workload::VERSION && row["score_version"] == 2, "{row}");
    }
}

#[test]
fn bad_files_are_refused_before_the_work() {
    run("bench --output no/such/folder").fails(2, "cannot write");
    run("bench --compare Cargo.toml Cargo.toml").fails(2, "Cargo.toml is not a result");
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = tempdir().unwrap();
    run_in(&folder, "8 --checkpoint k").ok();
    let checkpoint = fs::read(folder.path().join("k")).unwrap();
    run_in(&folder, "bench --output k").fails(2, "not a benchmark result");
    run_in(&folder, "bench --scaling --chart k").fails(2, "not an SVG");
    assert_eq!(fs::read(folder.path().join("k")).unwrap(), checkpoint);
    run_in(&folder, "bench --scaling --output s.x --chart ./s.x").fails(2, "s.x");
    assert!(!folder.path().join("s.x").exists());
    fs::copy(sample("v1-bench.json"), folder.path().join("old")).unwrap();
    run_in(&folder, "bench --size 4 --quick --output old").ok();
}

#[test]
fn threads_kernels_and_quick_do_not_rule_a_verdict_out() {
    let folder = tempdir().unwrap();
    variant(folder.path(), "a", 1.0, ("threads", 2.into()));
    for change in [("threads", 1.into()), ("quick", false.into()), ("kernel", "neon".into())] {
        let is_held_back = change.0 == "threads";
        variant(folder.path(), "b", 5.0, change);
        let table = run_in(&folder, "bench --compare a b").ok();
        assert_eq!(table.matches("ahead of A").count(), 2, "{table}");
        assert_eq!(table.contains("only 1 of 2 threads"), is_held_back, "{table}");
    }
}

#[test]
fn the_result_of_the_second_release_is_compared() {
    let row =
        run(&format!("bench --compare {} --format json", sample("v1-bench-0.2.0.json"))).json();
    assert!(row["workload_version"] == 2 && row["program_version"] == "0.2.0", "{row}");
}

#[test]
fn the_scores_of_the_last_two_releases_get_a_verdict_beside_todays() {
    let folder = tempdir().unwrap();
    let mut today = run("bench --quick -j 1 --format json").json();
    assert!(today["machine_cpus"].as_u64().unwrap() >= today["logical_cores"].as_u64().unwrap());
    // Other tests run beside this one, and a busy result would get no verdict.
    today["cpu_share"] = 1.into();
    today["warnings"] = serde_json::json!([]);
    fs::write(folder.path().join("today"), today.to_string()).unwrap();
    for release in ["0.3.0", "0.4.0"] {
        let earlier = sample(&format!("v1-bench-{release}.json"));
        let row = run(&format!("bench --compare {earlier} --format json")).json();
        assert_eq!(row["program_version"], release);
        let ran = run_in(&folder, &format!("bench --compare today {earlier}"));
        assert!(!ran.err.contains("no verdict"), "{ran:?}");
        let table = ran.ok();
        let score = table.lines().find(|row| row.starts_with("one-thread score")).unwrap();
        assert!(score.ends_with("is faster") || score.ends_with("within the noise"), "{table}");
    }
}

#[test]
fn a_run_on_part_of_a_machine_is_marked() {
    let folder = tempdir().unwrap();
    variant(folder.path(), "part", 1.0, ("machine_cpus", 128.into()));
    assert!(run_in(&folder, "bench --compare part").ok().contains("only 2 of 128 threads"));
    assert_eq!(run_in(&folder, "bench --compare part --format json").json()["fewer_threads"], true);
}

const LONG_LABEL: &str = "AMD Ryzen 9 9950X3D (PBO on, DDR5-6000).";

#[test]
fn no_line_is_wider_than_80_columns_and_a_chart_has_the_whole_label() {
    let folder = tempdir().unwrap();
    let mut pages = vec![
        run_in(&folder, &format!("bench --size 8 --quick --scaling --label '{LONG_LABEL}'")).ok(),
    ];
    for (name, speed) in [("a", 1.0), ("b", 200.0), ("c", 30.0), ("d", 4.0)] {
        variant(folder.path(), name, speed, ("label", LONG_LABEL.into()));
    }
    for files in ["a", "a b", "a b c d", &format!("a {}", sample("v1-bench-0.2.0.json"))] {
        pages.push(run_in(&folder, &format!("bench --compare {files} --chart chart.svg")).ok());
    }
    for page in pages {
        assert!(page.contains(LONG_LABEL), "{page}");
        assert!(page.lines().all(|line| line.chars().count() <= 80), "{page}");
        assert!(page.matches("the spread is wide").count() <= 1, "{page}");
    }
    assert!(fs::read_to_string(folder.path().join("chart.svg")).unwrap().contains(LONG_LABEL));
}

#[test]
fn a_label_stays_text_in_markdown() {
    let folder = tempdir().unwrap();
    variant(folder.path(), "a", 1.0, ("label", "a|b <i>*c*</i> [d](e)\n# f".into()));
    let page = run_in(&folder, "bench --compare a a --format markdown").ok();
    assert!(page.contains(r"| 1 | a\|b \<i\>\*c\*\</i\> \[d\](e)"), "{page}");
    assert!(!page.contains("<i>") && !page.contains("\n#"), "{page}");
}

#[test]
fn a_chart_is_not_written_under_the_name_of_another_format() {
    run("bench --chart x.png").fails(2, "must end in .svg");
}

#[test]
fn a_time_may_have_a_unit() {
    run("approximate 8 --seconds 10m").ok();
    run("estimate 8 --seconds 500ms").ok();
    run("bench --duration 2parsecs").fails(2, "such as 10m");
}

#[test]
fn a_faster_method_does_not_pass_for_a_faster_cpu() {
    let by_colour = sample("v1-bench-0.3.0-size-18.json");
    let by_rings = "results/amd-zen-3-2-cores/n18.json";
    let table = run(&format!("bench --compare {by_colour} {by_rings}")).ok();
    assert!(table.contains("not comparable") && !table.contains("faster"), "{table}");
}

#[test]
fn a_label_stays_text_in_a_chart_and_in_csv() {
    let folder = tempdir().unwrap();
    run_in(&folder, r#"bench --size 4 --quick --label '=<b>&"' --output a"#).ok();
    let csv = run_in(&folder, "bench --compare a a --chart ranks.svg --format csv").ok();
    let chart = fs::read_to_string(folder.path().join("ranks.svg")).unwrap();
    assert!(csv.contains(r#""'=<b>&""""#) && !csv.contains(",="), "{csv}");
    assert!(chart.contains("=&lt;b&gt;&amp;") && !chart.contains("<b>"), "{chart}");
}

#[test]
#[ignore = "it burns in for some seconds"]
fn a_burn_in_gives_its_series() {
    let folder = tempdir().unwrap();
    let json = run_in(&folder, "bench --duration 3 --chart rates.svg --format json").json();
    let rates = json["rates"].as_array().unwrap();
    assert!(rates.len() >= 10 && rates.iter().any(|rate| rate.as_f64().unwrap() > 0.0), "{json}");
    assert!(fs::read_to_string(folder.path().join("rates.svg")).unwrap().contains("last tenth"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_a_benchmark_and_a_burn_in_keeps_what_it_has() {
    use crate::common::process::{spawn, stop};
    use rustix::process::Signal;
    use std::io::{BufRead, BufReader};

    let folder = tempdir().unwrap();
    for (arguments, said, seconds) in
        [("--size 26", &["days", "years"][..], 0), ("--duration 900", &["burning in"], 3)]
    {
        let mut child = spawn(&folder, &format!("bench -j 1 {arguments} --output result"));
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let announcement = lines.find(|line| line.as_ref().unwrap().contains(" for ")).unwrap();
        let announcement = announcement.unwrap();
        assert!(said.iter().any(|it| announcement.contains(it)), "{announcement}");
        std::thread::sleep(Duration::from_secs(seconds));
        assert_eq!(stop(child, Signal::INT).code, -2);
    }
    assert!(fs::read_to_string(folder.path().join("result")).unwrap().contains("was stopped"));
}

#[test]
fn a_busy_result_is_marked_and_neither_wins_nor_loses() {
    let folder = tempdir().unwrap();
    variant(folder.path(), "idle", 1.0, ("cpu_share", 0.99.into()));
    let warnings = serde_json::json!(["the machine is busy: other programs use 50% of its CPUs"]);
    for sign in [("cpu_share", 0.5.into()), ("threads", 64.into()), ("warnings", warnings)] {
        for speed in [0.25, 4.0] {
            variant(folder.path(), "other", speed, sign.clone());
            let table = run_in(&folder, "bench --compare idle other --chart chart.svg").ok();
            assert!(table.contains(": other\n      busy\n"), "{table}");
            assert!(!table.contains("ahead") && !table.contains("faster"), "{table}");
            let chart = fs::read_to_string(folder.path().join("chart.svg")).unwrap();
            assert_eq!(chart.matches(", busy<").count(), 2, "{chart}");
        }
    }
}

#[test]
fn more_threads_than_cpus_get_a_small_share_of_them() {
    let threads = 4 * std::thread::available_parallelism().unwrap().get();
    let folder = tempdir().unwrap();
    let call = format!("bench --size 6 --quick -j {threads} --output saved --chart chart.svg");
    assert!(run_in(&folder, &call).ok().contains("(busy)"));
    let saved: Value =
        serde_json::from_slice(&fs::read(folder.path().join("saved")).unwrap()).unwrap();
    assert!(saved["cpu_share"].as_f64().unwrap() < 0.9, "{saved}");
    let chart = fs::read_to_string(folder.path().join("chart.svg")).unwrap();
    assert!(chart.contains("solutions a second") && chart.contains("higher is better"));
}

#[test]
fn results_on_one_thread_get_one_table_and_intervals_end_at_the_best() {
    let folder = tempdir().unwrap();
    let mut result: Value =
        serde_json::from_slice(&fs::read(sample("v1-bench-0.2.0.json")).unwrap()).unwrap();
    result["threads"] = 1.into();
    fs::write(folder.path().join("one"), result.to_string()).unwrap();
    let table = run_in(&folder, "bench --compare one one --chart chart.svg").ok();
    assert!(table.matches("rank").count() == 1 && !table.contains("all thr"), "{table}");
    // A bar begins at 20, so this one ends at 490, and so does its interval.
    let chart = fs::read_to_string(folder.path().join("chart.svg")).unwrap();
    assert!(chart.contains("width=\"470.0\"") && chart.contains("M490.0 "), "{chart}");
}
