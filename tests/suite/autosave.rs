//! A long job saves itself, and leaves nothing behind.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use queens::{Autosave, Cancel, Checkpoint, Counter, Error, Method, Notice, Problem};
use tempfile::tempdir;

use crate::common::{plain, sample};

fn job(folder: &Path, name: &str) -> Autosave {
    Autosave::new(folder, Duration::ZERO, name)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Counts a problem to its end, and returns its value and the notices.
fn count(problem: &Problem, autosave: &Autosave) -> (u128, Vec<Notice>) {
    let mut notices = Vec::new();
    let mut counter = Counter::new().on_notice(|notice| notices.push(notice));
    let count = counter.count_recorded(problem, None, autosave).unwrap();
    drop(counter);
    (count.value, notices)
}

fn shares_resumed(notices: &[Notice]) -> Vec<f64> {
    let share = |notice: &Notice| match notice {
        Notice::Resumed { fraction, .. } => Some(*fraction),
        _ => None,
    };
    notices.iter().filter_map(share).collect()
}

/// Leaves the checkpoint of a count of N = 9 that has done all its work, but was stopped at its end.
/// The count's own callback stops it, so no race decides how far it gets.
fn leave_checkpoint(folder: &Path, name: &str) -> PathBuf {
    let cancel = Cancel::new();
    cancel.cancel();
    let mut stopped = Counter::new().method(Method::Rows).cancel_on(&cancel);
    let before = files_in(folder);
    assert!(stopped.count_recorded(&plain(9), None, &job(folder, name)).is_err());
    let path = files_in(folder).into_iter().find(|it| !before.contains(it)).unwrap();
    Counter::new().method(Method::Rows).count_recorded(&plain(9), None, &path).unwrap();
    path
}

#[test]
fn a_short_job_touches_no_disk() {
    let folder = tempdir().unwrap();
    let state = folder.path().join("state");
    assert_eq!(count(&plain(14), &Autosave::new(&state, Duration::MAX, "")).0, 365_596);
    assert!(!state.exists());
}

#[test]
fn the_finished_counts_of_a_job_share_one_file_and_are_not_made_again() {
    let folder = tempdir().unwrap();
    let stopped = job(folder.path(), "range");
    let values: Vec<u128> = (0..10).map(|n| count(&plain(n), &stopped).0).collect();
    drop(stopped);
    assert_eq!(files_in(folder.path()).len(), 1);

    let resumed = job(folder.path(), "range");
    for (n, value) in values.into_iter().enumerate() {
        let (again, notices) = count(&plain(n), &resumed);
        assert_eq!((again, shares_resumed(&notices)), (value, vec![1.0]));
    }
    assert_eq!(shares_resumed(&count(&plain(10), &resumed).1), [0.0; 0]);
    resumed.finish();
    assert_eq!(files_in(folder.path()).len(), 0);
}

#[test]
fn a_double_check_keeps_its_first_count_whatever_runs_in_between() {
    let folder = tempdir().unwrap();
    let cancel = Cancel::new();
    let mut stopped = Counter::new().cancel_on(&cancel).on_progress(|progress| {
        if progress.fraction == 1.0 {
            cancel.cancel();
        }
    });
    let stopped = stopped.double_check(&plain(14), &job(folder.path(), "check"));
    assert!(matches!(stopped, Err(Error::Cancelled)));

    let other = job(folder.path(), "plain");
    assert_eq!(count(&plain(14), &other).0, 365_596);
    other.finish();

    let mut notices = Vec::new();
    let autosave = job(folder.path(), "check");
    let mut resumed = Counter::new().on_notice(|notice| notices.push(notice));
    let count = resumed.double_check(&plain(14), &autosave).unwrap();
    drop(resumed);
    assert_eq!((count.value, count.second_method), (365_596, Some(Method::Rows)));
    assert_eq!(shares_resumed(&notices)[0], 1.0);
    autosave.finish();
    assert_eq!(files_in(folder.path()).len(), 0);
}

/// Leaves the files of a job that has finished N = 7 and 8, and was stopped in N = 9.
fn leave_stopped_range(folder: &Path) {
    let stopped = job(folder, "7..9");
    count(&plain(7), &stopped);
    count(&plain(8), &stopped);
    drop(stopped);
    leave_checkpoint(folder, "7..9");
}

#[test]
fn saved_work_serves_any_job_and_stays_until_all_of_it_is_answered() {
    let folder = tempdir().unwrap();
    leave_stopped_range(folder.path());
    for (sizes, files_left) in [(8..=8, 2), (7..=8, 2), (9..=9, 2), (6..=10, 0)] {
        let other = job(folder.path(), &format!("{sizes:?}"));
        for n in sizes {
            let (value, notices) = count(&plain(n), &other);
            assert_eq!(value, queens::count(n).unwrap());
            assert_eq!(shares_resumed(&notices) == [1.0], (7..=9).contains(&n), "{n}");
        }
        other.finish();
        assert_eq!(files_in(folder.path()).len(), files_left);
    }
}

#[test]
fn some_chunks_do_not_answer_the_whole_count_of_another_job() {
    let folder = tempdir().unwrap();
    let whole = job(folder.path(), "whole");
    Counter::new().method(Method::Colour).count_recorded(&plain(9), None, &whole).unwrap();
    drop(whole);
    let chunks = job(folder.path(), "chunks");
    assert_eq!(Counter::new().count_chunks(9, &[28], &chunks, |_, _| ()).unwrap().value, 16);
    chunks.finish();
    assert_eq!(shares_resumed(&count(&plain(9), &job(folder.path(), "whole")).1), [1.0]);
}

#[test]
fn unfinished_work_by_another_method_is_named() {
    let folder = tempdir().unwrap();
    leave_checkpoint(folder.path(), "theirs");
    let mut notices = Vec::new();
    let counter = Counter::new().method(Method::Colour);
    let mut counter = counter.on_notice(|notice| notices.push(notice.to_string()));
    counter.count_recorded(&plain(9), None, &job(folder.path(), "ours")).unwrap();
    drop(counter);
    assert!(notices[0].ends_with("is by the rows method"), "{notices:?}");
}

#[test]
fn a_named_file_takes_over_saved_work_with_its_notes_and_only_once() {
    let folder = tempdir().unwrap();
    let state = folder.path().join("state");
    let saved = fs::read_to_string(leave_checkpoint(&state, "9")).unwrap();
    let file = folder.path().join("named");
    for is_last in [false, true] {
        let autosave = job(&state, "9");
        let checkpoint = Checkpoint::FileTakingOver(file.clone(), autosave.clone());
        assert_eq!(Counter::new().count_recorded(&plain(9), None, checkpoint).unwrap().value, 352);
        assert_eq!(fs::read_to_string(&file).unwrap().split_once('\n').unwrap().1, saved);
        if is_last {
            autosave.finish();
        }
    }
    let merged = queens::merge(&[&file], None).unwrap();
    assert!(merged.total == Some(352) && matches!(merged.runs[..], [Some(_)]));
    assert_eq!(files_in(&state).len(), 0);
}

#[test]
fn equal_counts_have_one_entry_in_the_ledger() {
    let folder = tempdir().unwrap();
    for _run in 0..2 {
        let stopped = job(folder.path(), "equal");
        for _ in 0..50 {
            assert_eq!(count(&plain(6), &stopped).0, 4);
        }
    }
    let [ledger] = &files_in(folder.path())[..] else { panic!("there is more than one file") };
    assert_eq!(fs::read_to_string(ledger).unwrap().lines().count(), 2);
}

#[test]
fn a_checkpoint_that_an_earlier_release_left_is_resumed_by_its_method() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("q9-solutions-colour-0123abcd.ckpt");
    fs::copy(sample("v1-colour-n9.ckpt"), path).unwrap();
    let autosave = job(folder.path(), "");
    let (value, notices) = count(&plain(9), &autosave);
    assert!(value == 352 && shares_resumed(&notices)[0] > 0.0, "{notices:?}");
    autosave.finish();
    assert_eq!(files_in(folder.path()).len(), 0);
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_never_deleted() {
    type Spoil = fn(&str) -> String;
    let of_other_problem: Spoil = |_| fs::read_to_string(sample("v2-given.ckpt")).unwrap();
    let disagreeing: Spoil = |text| {
        let checksum = crc32fast::hash(b"9 rows 0 531441 1");
        format!("{text}0 531441 1 {checksum:08x}\n")
    };
    for (spoil, cause) in [
        ((|text| text.replace("version=5", "version=9")) as Spoil, "version is 9"),
        (|text| text.replace("n=9", "n=8"), "header is damaged"),
        (|_| "notes".into(), "not a checkpoint"),
        (disagreeing, "disagree"),
        (of_other_problem, "is for N = 9 with queens"),
    ] {
        let folder = tempdir().unwrap();
        let path = leave_checkpoint(folder.path(), "");
        let spoilt = spoil(&fs::read_to_string(&path).unwrap());
        fs::write(&path, &spoilt).unwrap();
        let autosave = job(folder.path(), "");
        let (value, notices) = count(&plain(9), &autosave);
        autosave.finish();
        let is_told = |it: &Notice| it.is_warning() && it.to_string().contains(cause);
        assert!(value == 352 && notices.iter().any(is_told), "{notices:?}");
        assert_eq!(fs::read_to_string(&path).unwrap(), spoilt);
        assert_eq!(files_in(folder.path()), [path]);
    }
}

#[test]
fn a_count_whose_file_is_in_use_resumes_from_it_and_saves_beside_it() {
    let folder = tempdir().unwrap();
    let path = leave_checkpoint(folder.path(), "");
    let holder = fs::File::open(&path).unwrap();
    holder.lock().unwrap();
    let (value, notices) = count(&plain(9), &job(folder.path(), ""));
    assert_eq!((value, shares_resumed(&notices)), (352, vec![1.0]));
    assert!(notices.iter().any(|it| matches!(it, Notice::Saving(other) if *other != path)));
    assert!(path.exists() && !notices.iter().any(Notice::is_warning), "{notices:?}");
}

#[test]
fn a_count_that_cannot_save_warns_once_and_goes_on() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let (value, notices) = count(&Problem::Classes(9), &job(&folder.path().join("file/below"), ""));
    assert!(value == 46 && matches!(notices[..], [Notice::NotSaving(_)]), "{notices:?}");
}

#[cfg(all(target_os = "linux", feature = "cli"))]
mod command {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::Signal;

    use super::*;
    use crate::common::command::{Ran, command, finish};
    use crate::common::process::{send, stop, through_shell, wait_until};

    /// These run for minutes or more, so a test always gets to stop them.
    const ENDLESS: [&str; 3] = ["23", "23 --chunks all", "20..23 --method rows"];

    fn saving_in(state: &Path, delay: &str, arguments: &str) -> Command {
        let mut count = command(".".as_ref(), &format!("{arguments} -q -j 1"));
        count.env("XDG_STATE_HOME", state).env("QUEENS_SAVE_AFTER", delay);
        count
    }

    fn start(mut count: Command) -> Child {
        count.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn files_with_work(state: &Path) -> usize {
        let has_record = |text: String| text.lines().any(|it| it.starts_with(char::is_numeric));
        let files = files_in(&state.join("queens"));
        files.iter().filter(|path| fs::read_to_string(path).is_ok_and(has_record)).count()
    }

    fn first_line_of_errors(mut child: Child) -> String {
        let mut line = String::new();
        let mut errors = std::io::BufReader::new(child.stderr.take().unwrap());
        std::io::BufRead::read_line(&mut errors, &mut line).unwrap();
        stop(child, Signal::KILL);
        line
    }

    #[test]
    fn a_killed_command_resumes() {
        let states = ENDLESS.map(|_| tempdir().unwrap());
        let running = [0, 1, 2].map(|it| start(saving_in(states[it].path(), "0", ENDLESS[it])));
        for ((child, state), call) in running.into_iter().zip(&states).zip(ENDLESS) {
            wait_until(|| files_with_work(state.path()) > 0);
            assert_eq!(stop(child, Signal::KILL).code, -9);
            let line = first_line_of_errors(start(saving_in(state.path(), "", call)));
            assert!(line.starts_with("resumed from"), "{call}: {line}");
            let mode = state.path().join("queens").metadata().unwrap().permissions().mode();
            assert_eq!(mode & 0o777, 0o700);
        }
    }

    #[test]
    fn the_option_that_a_stopped_command_suggests_takes_its_work_over() {
        let state = tempdir().unwrap();
        let child = start(saving_in(state.path(), "0", "23"));
        wait_until(|| files_with_work(state.path()) > 0);
        stop(child, Signal::TERM);
        let mut named = command(state.path(), "23 --checkpoint named");
        named.env("XDG_STATE_HOME", state.path());
        let line = first_line_of_errors(start(named));
        assert!(line.starts_with("resumed from"), "{line}");
    }

    /// Its output has no reader, so it ends before its results are safe.
    fn leave_finished_counts(state: &Path, arguments: &str) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        saving_in(state, "0", arguments).stdout(writer).output().unwrap();
        assert_eq!(files_with_work(state), 1);
    }

    #[test]
    fn a_command_resumes_to_the_same_output_and_then_leaves_nothing() {
        for call in ["14..15", "13 --chunks 700", "12 --double-check", "squares 8", "verify 9"] {
            let state = tempdir().unwrap();
            let call = format!("{call} --format csv");
            leave_finished_counts(state.path(), &call);
            let resumed = finish(saving_in(state.path(), "", &call), b"");
            assert_eq!(resumed.err.matches("resumed from").count(), 1, "{resumed:?}");
            let afresh =
                finish(saving_in(state.path(), "0", &format!("{call} --no-checkpoint")), b"");
            let counts = |ran: Ran| -> Vec<String> {
                ran.ok().lines().map(|it| it.split(',').take(3).collect()).collect()
            };
            assert_eq!(counts(resumed), counts(afresh));
            assert_eq!(files_in(&state.path().join("queens")).len(), 0, "{call}");
        }
    }

    #[test]
    fn saved_work_is_read_from_a_folder_that_is_full() {
        let state = tempdir().unwrap();
        leave_checkpoint(&state.path().join("queens"), "");
        let mut full = through_shell(".".as_ref(), "ulimit -f 0", "9");
        full.env("XDG_STATE_HOME", state.path());
        let ran = finish(full, b"");
        assert!(ran.out == "352\n" && ran.err.contains("resumed from"), "{ran:?}");
    }

    #[test]
    fn two_equal_commands_both_save() {
        let state = tempdir().unwrap();
        let children = [(); 2].map(|()| start(saving_in(state.path(), "0", "23")));
        wait_until(|| files_with_work(state.path()) == 2);
        for child in children {
            let ran = stop(child, Signal::TERM);
            assert!(ran.err.contains("is saved") && !ran.err.contains("warning"), "{ran:?}");
        }
    }

    #[test]
    fn the_state_folder_needs_no_home_folder() {
        let state = tempdir().unwrap();
        let mut homeless = saving_in(state.path(), "0", "9");
        homeless.env_remove("HOME");
        assert_eq!(finish(homeless, b"").err, "");
        assert!(state.path().join("queens").is_dir());
    }

    /// The counts are frozen for the twenty seconds, which therefore cost no CPU time.
    #[test]
    #[ignore = "it sleeps for twenty seconds"]
    fn the_command_saves_itself_after_twenty_seconds() {
        let [saved, unsaved] = ["23", "23 --no-checkpoint"].map(|call| {
            let state = tempdir().unwrap();
            let child = start(saving_in(state.path(), "", call));
            wait_until(|| fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() > 1);
            send(&child, Signal::STOP);
            assert_eq!(files_in(state.path()).len(), 0);
            (state, child)
        });
        std::thread::sleep(Duration::from_secs(20));
        send(&unsaved.1, Signal::CONT);
        send(&saved.1, Signal::CONT);
        wait_until(|| files_with_work(saved.0.path()) > 0);
        for (_, child) in [(&saved.0, saved.1), (&unsaved.0, unsaved.1)] {
            assert_eq!(stop(child, Signal::TERM).code, -15);
        }
        assert_eq!(files_in(unsaved.0.path()).len(), 0);
    }
}
