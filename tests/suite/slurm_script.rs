//! `scripts/slurm-count.sh`, with a stand-in for `sbatch` that runs each job at once and passes no
//! environment on. `scripts/test-slurm.sh` tries it on a real Slurm.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::command::{QUEENS, Ran, finish, isolated, run_in};
use tempfile::{TempDir, tempdir};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-count.sh");

const SBATCH: &str = r#"#!/bin/bash
echo "$*" >> "$(dirname "$0")/submitted"
tasks=1
while [[ $1 != *slurm-count.sh ]]; do
    [[ $1 == --array=1-* ]] && tasks=${1#*1-}
    shift
done
for task in $(seq "$tasks"); do
    env -i PATH=/usr/bin:/bin SLURM_ARRAY_TASK_ID="$task" SLURM_CPUS_ON_NODE=2 SLURM_CPUS_PER_TASK=1 "$@" >&2
done
echo 7
"#;

struct Cluster(TempDir);

impl Cluster {
    fn new() -> Cluster {
        let folder = tempdir().unwrap();
        for (name, text) in [("sbatch", SBATCH), ("scontrol", "#!/bin/sh\n")] {
            fs::write(folder.path().join(name), text).unwrap();
            fs::set_permissions(folder.path().join(name), PermissionsExt::from_mode(0o755))
                .unwrap();
        }
        Cluster(folder)
    }

    fn submit(&self, settings: &[(&str, &str)], arguments: &str) -> Ran {
        let mut script = isolated(SCRIPT);
        script.current_dir(&self.0).args(arguments.split(' ')).env("QUEENS", QUEENS);
        script.env("PATH", format!("{}:/usr/bin:/bin", self.0.path().display()));
        script.envs(settings.iter().copied());
        finish(script, b"")
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }
}

const UNIQUE: &[(&str, &str)] = &[("QUEENS_OPTIONS", "--unique")];

#[test]
fn a_folder_of_another_problem_is_refused_before_anything_is_submitted() {
    let cluster = Cluster::new();
    cluster.submit(&[], "12 2 count").ok();
    assert_eq!(cluster.read("count/total.txt"), "14200\n");
    cluster.submit(UNIQUE, "12 3 count").fails(2, "name another folder");
    fs::remove_file(cluster.0.path().join("count/problem.txt")).unwrap();
    cluster.submit(UNIQUE, "12 2 count").fails(2, "name another folder");
    assert_eq!(cluster.read("submitted").lines().count(), 2);

    fs::remove_file(cluster.0.path().join("count/total.txt")).unwrap();
    let mut merge_job = isolated(SCRIPT);
    merge_job.current_dir(cluster.0.path().join("count"));
    merge_job.args(["--merge", QUEENS, "2", "12", "--unique"]);
    finish(merge_job, b"").fails(2, "not a count of");
    assert_eq!(cluster.read("count/total.txt"), "");
}

#[test]
fn the_problem_reaches_jobs_that_get_no_environment() {
    let cluster = Cluster::new();
    cluster.submit(UNIQUE, "12 2 unique --export=NONE").ok();
    assert_eq!(cluster.read("unique/total.txt"), "1787\n");
    fs::write(cluster.0.path().join("nauck"), "b4 d5\n").unwrap();
    cluster.submit(&[("QUEENS_OPTIONS", "--board nauck")], "8 2 board").ok();
    assert_eq!(cluster.read("board/total.txt"), "2\n");
}

#[test]
fn a_campaign_keeps_the_method_of_its_files() {
    let cluster = Cluster::new();
    run_in(&cluster.0, "12 --method rows --shard 1/2 --checkpoint q12-1-of-2.ckpt").ok();
    cluster.submit(&[], "12 2 .").ok();
    assert_eq!(cluster.read("total.txt"), "14200\n");
}

#[test]
fn time_limits_are_read_as_slurm_reads_them() {
    let cluster = Cluster::new();
    for short in ["--time 0:30", "-t4", "--time=4:00", "-t 0-0:4", "-Ht 0:03:59", "--time-min=1"] {
        cluster.submit(&[], &format!("4 1 count {short}")).fails(2, "at least 5 minutes");
    }
    let one_minute = [("SBATCH_TIMELIMIT", "1")];
    cluster.submit(&one_minute, "4 1 count").fails(2, "at least 5 minutes");
    for long in ["0:0:600", "4:01", "08", "0", "0-1", "UNLIMITED"] {
        cluster.submit(&one_minute, &format!("4 1 count --time {long} --acc me")).ok();
        let submitted = cluster.read("submitted");
        let merge_job = submitted.lines().last().unwrap();
        assert!(merge_job.contains(&format!("--time={long} --account=me")), "{merge_job}");
    }
}

#[test]
fn another_folder_or_cluster_is_refused() {
    let cluster = Cluster::new();
    for option in ["--chdir=/tmp", "-D /tmp", "--chd /tmp", "--clusters=b", "-Mb", "--cluster b"] {
        cluster.submit(&[], &format!("4 1 count {option}")).fails(2, "--c");
    }
    for setting in [("SBATCH_CLUSTERS", "b"), ("SLURM_CLUSTERS", "b"), ("MERGE_OPTIONS", "-M b")] {
        cluster.submit(&[setting], "4 1 count").fails(2, "--clusters");
    }
    assert_eq!(cluster.read("submitted"), "");
}

#[test]
fn a_task_uses_the_cpus_that_it_was_given_whatever_it_inherits() {
    let ran = Cluster::new().submit(&[], "15 1 count --exclusive");
    assert!(ran.code == 0 && ran.err.contains("2 threads"), "{ran:?}");
}

/// Under `set -u`, bash before 4.4 stops at the first empty array.
#[test]
fn the_script_does_not_make_unset_variables_an_error() {
    let script = fs::read_to_string(SCRIPT).unwrap();
    let options: Vec<&str> =
        script.lines().filter_map(|it| it.trim().strip_prefix("set ")).collect();
    assert_eq!(options, ["-eo pipefail"]);
}

#[test]
fn fewer_tasks_still_count_every_shard_and_a_users_array_is_refused() {
    let cluster = Cluster::new();
    for option in ["--array=1-2", "-a 1-2", "-a1-5%2", "--arr 1"] {
        cluster.submit(&[], &format!("12 5 count {option}")).fails(2, "set MAX_TASKS");
    }
    cluster.submit(&[("MAX_TASKS", "0")], "12 5 count").fails(2, "MAX_TASKS must");
    cluster.submit(&[("MAX_TASKS", "2")], "12 5 count").ok();
    assert!(cluster.read("submitted").contains("--array=1-2 "));
    assert_eq!(cluster.read("count/total.txt"), "14200\n");
}

/// A stand-in for the count saves one bookmark, always the same, and then hears of its time limit.
#[test]
fn a_new_bookmark_is_work_that_earns_a_requeue() {
    const SEARCH: &str = "#!/bin/bash
        echo '#bookmark 0 3,1 17 0123abcd' >> q20-1-of-1.ckpt
        sleep 0.5; kill -USR1 $PPID; exec sleep 60";
    let cluster = Cluster::new();
    let search = cluster.0.path().join("search");
    fs::write(&search, SEARCH).unwrap();
    fs::set_permissions(&search, PermissionsExt::from_mode(0o755)).unwrap();
    let run_task = || {
        let mut task = isolated(SCRIPT);
        task.current_dir(&cluster.0).args(["--count-shards", "./search", "1", "1", "20"]);
        task.env("PATH", format!("{}:/usr/bin:/bin", cluster.0.path().display()));
        task.env("SLURM_ARRAY_TASK_ID", "1").env("SLURM_CPUS_ON_NODE", "1");
        finish(task, b"")
    };
    run_task().ok();
    run_task().fails(2, "no work was finished");
}
