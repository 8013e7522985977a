//! The command as a Unix process: terminals, pipes, signals and limits.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::command::{Ran, command, finish, run_in};
use crate::common::process::{
    limited, send, spawn, start, stop, through_shell, wait_until, wait_until_longer,
};
use rustix::process::Signal;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};
use tempfile::tempdir;

#[test]
fn a_terminal_shows_a_bar_that_ctrl_c_clears() {
    let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&terminal).and_then(|()| unlockpt(&terminal)).unwrap();
    let name = ptsname(&terminal, Vec::new()).unwrap();
    let screen = File::options().write(true).open(name.to_str().unwrap()).unwrap();
    tcsetwinsize(&screen, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let child = command(".".as_ref(), "20 --method rows -j 1")
        .env("TERM", "xterm")
        .stdout(Stdio::piped())
        .stderr(screen)
        .spawn()
        .unwrap();

    let mut terminal = File::from(terminal);
    let mut shown = String::new();
    let mut buffer = [0; 4096];
    let mut is_interrupted = false;
    while let Ok(len @ 1..) = terminal.read(&mut buffer) {
        shown += &String::from_utf8_lossy(&buffer[..len]);
        if shown.contains("ETA") && !std::mem::replace(&mut is_interrupted, true) {
            send(&child, Signal::INT);
        }
    }
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).code, -2);
    assert!(shown.contains("/171 subtrees") && shown.contains("elapsed"), "{shown:?}");
    assert_eq!(shown.rsplit("\x1B[2K").next().unwrap().trim(), "stopped", "{shown:?}");
    assert!(!shown.contains("\x1B[?25l"), "the cursor was hidden");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for arguments in ["1..24", "list 20", "15 --chunks all"] {
        let ran = unread(".".as_ref(), arguments);
        assert_eq!((ran.code, &ran.err[..]), (0, ""), "{arguments}");
    }
}

#[test]
fn a_long_count_says_how_to_make_it_resumable() {
    let mut child = spawn(".", "26 -j 1");
    let mut line = String::new();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    stderr.read_line(&mut line).unwrap();
    assert_eq!(stop(child, Signal::TERM).code, -15);
    assert!(line.contains("will take") && line.contains("--checkpoint"), "{line}");
}

#[test]
fn a_signal_saves() {
    for (signal, code) in [(Signal::INT, -2), (Signal::TERM, -15)] {
        let folder = tempdir().unwrap();
        let child = spawn(&folder, "22 -j 1 --checkpoint saved");
        wait_for_a_record(&folder.path().join("saved"));
        stop(child, signal).fails(code, "To resume: queens 22 --checkpoint saved");
        assert_eq!(run_in(&folder, "audit saved --sample 1 -q").code, 0);
    }
}

#[test]
#[ignore = "it waits eight seconds for the lock"]
fn a_second_process_is_refused() {
    let folder = tempdir().unwrap();
    let child = spawn(&folder, "24 -j 1 --checkpoint saved");
    wait_for_a_record(&folder.path().join("saved"));
    let second = run_in(&folder, "24 --checkpoint saved");
    stop(child, Signal::KILL);
    second.fails(2, "in use by another process");
}

/// Records are the only lines of a checkpoint that begin with a digit.
fn wait_for_a_record(checkpoint: &std::path::Path) {
    let is_record = |line: &str| line.starts_with(|c: char| c.is_ascii_digit());
    wait_until(|| fs::read_to_string(checkpoint).is_ok_and(|text| text.lines().any(is_record)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_second_signal_stops_at_once() {
    // With its standard error full, the count cannot get past saying that it has stopped.
    let folder = tempdir().unwrap();
    let (_reader, mut full) = std::io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&full, true).unwrap();
    while full.write(&[0; 4096]).is_ok() {}
    rustix::io::ioctl_fionbio(&full, false).unwrap();
    let mut child =
        command(folder.path(), "24 -j 1 --checkpoint saved").stderr(full).spawn().unwrap();
    wait_until_longer(&folder.path().join("saved"), 100);
    send(&child, Signal::INT);
    std::thread::sleep(Duration::from_secs(1));
    assert!(child.try_wait().unwrap().is_none());
    assert_eq!(stop(child, Signal::INT).code, -2);
}

#[test]
#[cfg(target_os = "linux")]
fn one_signal_ends_a_count_that_waits_for_a_full_pipe() {
    let folder = tempdir().unwrap();
    let (_reader, mut full) = std::io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&full, true).unwrap();
    while full.write(&[0; 4096]).is_ok() {}
    rustix::io::ioctl_fionbio(&full, false).unwrap();
    let mut child = command(folder.path(), "12 --checkpoint saved").stdout(full).spawn().unwrap();
    wait_until(|| run_in(&folder, "merge saved").code == 0);
    send(&child, Signal::TERM);
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).code, -15);
}

#[test]
fn a_long_double_check_says_how_long() {
    let mut child = spawn(".", "20 --double-check -j 1");
    let mut line = String::new();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    stderr.read_line(&mut line).unwrap();
    assert_eq!(stop(child, Signal::TERM).code, -15);
    assert!(line.contains("by the rows method, will take roughly"), "{line}");
}

#[test]
fn kills_lose_nothing_and_redo_nothing() {
    kill_and_resume(20);
}

#[test]
#[ignore = "it takes ten seconds"]
fn a_hundred_kills_lose_nothing_and_redo_nothing() {
    kill_and_resume(100);
}

fn kill_and_resume(rounds: usize) {
    let folder = tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(9);
    let mut interrupted = 0;
    for round in 0..rounds {
        let path = folder.path().join(round.to_string());
        let (problem, total, bytes) = if round % 4 == 0 {
            ("13 --method rows", "73712\n", 4000)
        } else {
            ("15", "2279184\n", 60_000)
        };
        let arguments = format!("{problem} -j {} --checkpoint {round}", random.usize(1..4));
        let child = spawn(&folder, &arguments);
        wait_until_longer(&path, random.u64(..bytes));
        stop(child, Signal::KILL);
        let saved = fs::read_to_string(&path).unwrap();
        assert_eq!(run_in(&folder, &arguments).ok(), total);

        let finished = fs::read_to_string(&path).unwrap();
        let intact = finished
            .lines()
            .filter(|line| line.split(' ').nth(3).is_some_and(|checksum| checksum.len() == 8));
        let mut starts: Vec<&str> = intact.map(|line| line.split(' ').next().unwrap()).collect();
        starts.sort_unstable();
        assert!(finished.starts_with(&saved) && starts.windows(2).all(|pair| pair[0] != pair[1]));
        interrupted += usize::from(finished != saved);
    }
    assert!(interrupted > 0, "no kill came before the end");
}

#[test]
fn a_full_disk_stops_the_run_and_the_file_resumes() {
    let folder = tempdir().unwrap();
    limited(folder.path(), "-f 8", "15 --checkpoint full").fails(2, "cannot write full");
    let resumed = run_in(&folder, "15 --checkpoint full");
    assert!(resumed.out == "2279184\n" && resumed.err.contains("resumed from"), "{resumed:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_count_that_would_not_fit_in_memory_is_refused() {
    limited(".".as_ref(), "-v 400000", "28 -j 2 -q").fails(2, "MiB of memory");
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_count_in_a_limited_address_space() {
    assert_eq!(limited(".".as_ref(), "-v 4194304", "16 -j 128").ok(), "14772512\n");
}

#[test]
#[ignore = "it waits five seconds for the file to be flushed"]
fn a_run_whose_checkpoint_is_deleted_stops_and_saves_it_again() {
    let folder = tempdir().unwrap();
    let child = spawn(&folder, "23 -j 1 --checkpoint gone");
    let path = folder.path().join("gone");
    wait_until_longer(&path, 100);
    fs::remove_file(&path).unwrap();
    Ran::from(child.wait_with_output().unwrap()).fails(2, "deleted or replaced");
    assert_eq!(run_in(&folder, "merge gone").code, 3);
}

#[test]
fn a_killed_run_of_any_problem_resumes() {
    let folder = tempdir().unwrap();
    for (file, problem) in [
        "17 --unique",
        "19 --torus --queens a1,b3",
        "24 --symmetry half-turn",
        "41 --symmetry quarter-turn",
        "17 --blocked c3",
        "18 --queens b1 --blocked d4",
    ]
    .iter()
    .enumerate()
    {
        let arguments = format!("{problem} -j 1 --checkpoint {file}");
        let child = spawn(&folder, &arguments);
        wait_until_longer(&folder.path().join(file.to_string()), 500);
        stop(child, Signal::KILL);
        let resumed = run_in(&folder, &arguments);
        assert!(resumed.err.starts_with("resumed from"), "{resumed:?}");
        assert_eq!(resumed.ok(), run_in(&folder, problem).ok(), "{problem}");
    }
}

/// The exit code and standard error of a call whose output has no reader.
fn unread(folder: &Path, arguments: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    command(folder, arguments).stdout(writer).output().unwrap().into()
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("boards"), "2 4 1 3\n".repeat(100_000) + "1 2 3 4\n").unwrap();
    fs::write(folder.path().join("puzzles"), "2 0 0 0\n".repeat(10_000) + "1 0 0 0\n").unwrap();
    let wrong: String = (0..256).map(|chunk| format!("{chunk} 1 5 ok\n")).collect();
    fs::write(folder.path().join("n8"), wrong).unwrap();
    fs::write(folder.path().join("n9"), "0 0 5 ok\n").unwrap();
    assert_eq!(unread(folder.path(), "merge n9 --format json").code, 3);
    for arguments in [
        "check --board boards",
        "solve --board puzzles",
        "check 1 2 --format svg",
        "merge n8",
        "audit n8 --chunks all",
    ] {
        assert_eq!(unread(folder.path(), arguments).code, 1, "{arguments}");
    }
}

#[test]
#[ignore = "it waits ten seconds for the first line"]
fn a_slow_list_shows_life_in_a_log() {
    let mut child = spawn(".", "list 60 --limit 1");
    let mut line = String::new();
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(stop(child, Signal::INT).code, -2);
    assert!(line.starts_with("progress"), "{line}");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it takes twenty seconds"]
fn the_widest_search_fits_a_small_memory() {
    let solved = limited(".".as_ref(), "-v 170000", "solve 10000 --queens a1");
    assert_eq!(solved.ok().split(' ').count(), 10_000);
}

#[test]
fn the_widest_search_is_refused_if_it_does_not_fit() {
    limited(".".as_ref(), "-d 30000", "solve 10000 --queens a1").fails(2, "MiB of memory");
}

#[test]
fn bash_completes_options_after_a_size() {
    let script = run_in(".", "completions bash").ok();
    let mut bash = Command::new("bash");
    let ask =
        "COMP_WORDS=(queens 18 --che); COMP_CWORD=2; _queens queens --che 18; echo ${COMPREPLY[*]}";
    bash.arg("-s");
    assert_eq!(finish(bash, format!("{script}\n{ask}\n").as_bytes()).ok(), "--checkpoint\n");
    for (shell, patch) in
        [("zsh", "(count|[0-9]*)"), ("fish", "'^[0-9].*' count"), ("elvish", "put count")]
    {
        assert!(run_in(".", &format!("completions {shell}")).ok().contains(patch), "{shell}");
    }
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let folder = tempdir().unwrap();
    let arguments = "17 -j 1 --checkpoint saved";
    let child = start(through_shell(folder.path(), "trap '' INT TERM", arguments));
    wait_until_longer(&folder.path().join("saved"), 100);
    send(&child, Signal::INT);
    assert_eq!(stop(child, Signal::TERM).ok(), "95815104\n");
}

/// `timeout` sends its signal twice.
#[test]
fn an_echo_of_a_signal_does_not_cut_the_clean_stop_off() {
    let folder = tempdir().unwrap();
    let child = spawn(&folder, "24 -j 1 --checkpoint saved");
    wait_until_longer(&folder.path().join("saved"), 100);
    for _ in 0..20 {
        send(&child, Signal::TERM);
        std::thread::sleep(Duration::from_micros(200));
    }
    stop(child, Signal::TERM).fails(-15, "To resume");
}

#[test]
#[ignore = "it waits five seconds for the file to be flushed"]
fn after_a_rescue_the_advice_names_the_rescued_file() {
    let folder = tempdir().unwrap();
    let child = spawn(&folder, "24 -j 1 --checkpoint a");
    let path = folder.path().join("a");
    wait_until_longer(&path, 100);
    fs::write(folder.path().join("b"), "other").unwrap();
    fs::rename(folder.path().join("b"), &path).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    let advice = ran.err.lines().find(|line| line.contains("--checkpoint"));
    assert!(ran.code == 2 && advice.is_some_and(|it| it.ends_with("a.rescued1")), "{ran:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn under_any_memory_limit_a_count_is_right_or_refused() {
    let mut counted = 0;
    // The program with its debug assertions takes a few megabytes more than a release does.
    for kibibytes in (16_000..40_000).step_by(1500).chain([70_000, 100_000, 140_000, 200_000]) {
        let ran = limited(".".as_ref(), &format!("-v {kibibytes}"), "15 -j 4");
        counted += usize::from(ran.code == 0);
        match ran.code {
            0 => assert_eq!(ran.out, "2279184\n"),
            _ => ran.fails(2, "memory"),
        }
    }
    assert!(counted >= 4);
}

#[test]
#[cfg(target_os = "linux")]
fn no_thread_tries_for_a_heap_that_would_crowd_out_the_count() {
    let folder = tempdir().unwrap();
    let arguments = "20 --method rows -j 1 --checkpoint saved";
    let child = start(through_shell(folder.path(), "ulimit -v 120000", arguments));
    wait_until_longer(&folder.path().join("saved"), 500);
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    stop(child, Signal::KILL);

    // A heap of glibc takes 64 MiB, and the peak shows even an attempt that was given up.
    let peak = status.lines().find_map(|line| line.strip_prefix("VmPeak:")).unwrap();
    let kibibytes: u64 = peak.trim_end_matches("kB").trim().parse().unwrap();
    assert!(kibibytes < 64 * 1024, "{peak}");
}

#[test]
#[cfg(target_os = "linux")]
fn threads_that_could_not_start_are_not_claimed() {
    let count = limited(".".as_ref(), "-v 100000", "16 -j 64 --format json");
    let warning = count.err.clone();
    let threads = count.json()["threads"].as_u64().unwrap();
    assert!(threads < 40 && warning.contains("room for only"), "{threads}: {warning}");
    limited(".".as_ref(), "-v 100000", "bench --quick -j 64").fails(2, "memory");
}

#[test]
#[cfg(target_os = "linux")]
fn the_later_counts_of_a_range_keep_their_threads() {
    let ran = limited(".".as_ref(), "-v 1000000", "15..17 -j 8 --format json");
    assert!(!ran.err.contains("warning"), "{ran:?}");
    assert_eq!(ran.ok().matches(r#""threads":8"#).count(), 3);
}

/// A count is refused at its start, or it ends. If one thread fits a limit, any number is accepted.
#[cfg(target_os = "linux")]
fn assert_counts_end_under_limits(trials: usize, counts: &[(&str, &str)], most_kibibytes: u32) {
    let mut random = fastrand::Rng::with_seed(33);
    let mut ended = 0;
    for _ in 0..trials {
        let (problem, total) = random.choice(counts).unwrap();
        let kind = random.choice(["-v", "-v", "-d"]).unwrap();
        let limit = format!("{kind} {}", random.u32(20_000..most_kibibytes));
        let threads = random.choice([2, 3, 8, 16, 64, 300]).unwrap();
        let ran = limited(".".as_ref(), &limit, &format!("{problem} -j {threads}"));
        if ran.code == 0 {
            assert_eq!(ran.out.trim(), *total);
            ended += 1;
        } else {
            assert!(
                ran.err.contains("this needs up to"),
                "{limit}, {problem} -j {threads}: {ran:?}"
            );
            limited(".".as_ref(), &limit, &format!("{problem} -j 1")).fails(2, "this needs up to");
        }
    }
    assert!(2 * ended > trials);
}

#[test]
#[cfg(target_os = "linux")]
fn a_count_that_starts_under_a_limit_also_ends() {
    let counts = [
        ("17", "95815104"),
        ("18", "666090624"),
        ("18 --method colour", "666090624"),
        ("14 --method rows", "365596"),
        ("11 --method tightest", "2680"),
        ("16 --unique", "1846955"),
    ];
    assert_counts_end_under_limits(30, &counts, 150_000);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it takes a minute"]
fn a_large_count_that_starts_under_a_limit_also_ends() {
    let counts =
        [("19", "4968057848"), ("20", "39029188884"), ("20 --method colour", "39029188884")];
    assert_counts_end_under_limits(16, &counts, 300_000);
    assert_eq!(limited(".".as_ref(), "-v 102400", "20 -j 16").ok(), "39029188884\n");
    limited(".".as_ref(), "-v 1000000", "bench --quick -j 8").ok();
}

#[test]
#[cfg(target_os = "linux")]
fn a_board_that_is_too_large_for_the_memory_is_refused() {
    let folder = tempdir().unwrap();
    let diagonals = "letting n = 20000000\nletting diags = [[19999999,1],[19999999,0]]";
    fs::write(folder.path().join("essence"), diagonals).unwrap();
    File::create(folder.path().join("json")).unwrap().set_len(300 << 20).unwrap();
    limited(folder.path(), "-v 500000", "solve --board essence").fails(2, "memory");
    limited(folder.path(), "-v 500000", "solve --board json").fails(2, "256 MiB");
    limited(folder.path(), "-v 170000", "solve 20000000").fails(2, "memory");
}
