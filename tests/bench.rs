//! The benchmark: its work, its file and its comparison. No test here depends on a speed.
#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::time::Duration;

use common::command::{run, run_in};
use common::sample;
use queens::{Counter, Kernel, Workload};
use serde_json::Value;
use tempfile::tempdir;

fn saved() -> Value {
    serde_json::from_slice(&fs::read(sample("v1-bench.json")).unwrap()).unwrap()
}

#[test]
fn signatures_depend_on_no_kernel_and_no_thread_count() {
    for &workload in Workload::all() {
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
    assert_eq!(ran.err.contains("debug build"), cfg!(debug_assertions), "{ran:?}");
    let csv = ran.ok();
    assert!(
        csv.lines().count() == 7 && csv.lines().next().unwrap().ends_with("speed_up,efficiency")
    );
    assert!(fs::read_to_string(folder.path().join("chart.svg")).unwrap().contains("rows-vector"));

    let result: Value =
        serde_json::from_slice(&fs::read(folder.path().join("result.json")).unwrap()).unwrap();
    let saved = saved();
    assert!(saved.as_object().unwrap().keys().all(|field| result.get(field).is_some()));
    assert_eq!(result["signature"], saved["signature"]);
    assert!(
        run_in(&folder, "bench --compare result.json result.json")
            .ok()
            .contains("within the noise")
    );
}

#[test]
fn the_sample_of_format_version_1_is_compared() {
    let (folder, mut other) = (tempdir().unwrap(), saved());
    other["one_thread_score"]["median"] =
        (other["one_thread_score"]["median"].as_f64().unwrap() * 3.0).into();
    (other["workload_version"], other["program_version"]) = (99.into(), "99.0.0".into());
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
        table.contains("workload versions differ") && table.contains("program versions differ")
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

#[test]
fn bad_files_are_refused_before_the_work() {
    run("bench --output no/such/folder").fails(2, "cannot write");
    run("bench --compare Cargo.toml Cargo.toml").fails(2, "Cargo.toml is not a result");
}
