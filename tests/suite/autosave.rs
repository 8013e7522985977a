//! A long count saves itself, and leaves nothing behind.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::common::plain;
use queens::{Cancel, Checkpoint, Counter, Error, Method, Notice, Problem};
use tempfile::tempdir;

fn at_once(folder: &Path) -> Checkpoint {
    Checkpoint::Automatic { folder: folder.into(), after: Duration::ZERO }
}

fn checkpoints_in(folder: &Path) -> Vec<String> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let texts = paths.filter_map(|path| fs::read_to_string(path).ok());
    texts.filter(|text| text.starts_with("queens-checkpoint")).collect()
}

fn has_a_record(checkpoint: &str) -> bool {
    checkpoint.lines().any(|line| line.starts_with(|c: char| c.is_ascii_digit()))
}

#[test]
fn a_short_count_touches_no_disk() {
    let folder = tempdir().unwrap();
    let state = folder.path().join("state");
    let checkpoint = Checkpoint::Automatic { folder: state.clone(), after: Duration::MAX };
    assert_eq!(Counter::new().count_recorded(&plain(14), None, checkpoint).unwrap().value, 365_596);
    assert!(!state.exists());
}

#[test]
fn a_double_check_keeps_its_first_count_while_the_second_runs() {
    let (folder, cancel, problem) = (tempdir().unwrap(), Cancel::new(), plain(16));
    let mut stopped = Counter::new().threads(1).cancel_on(&cancel).on_progress(|_| {
        if checkpoints_in(folder.path()).iter().filter(|it| has_a_record(it)).count() == 2 {
            cancel.cancel();
        }
    });
    assert!(matches!(
        stopped.double_check(&problem, at_once(folder.path())),
        Err(Error::Cancelled)
    ));

    let mut done = Vec::new();
    let mut resumed = Counter::new().on_notice(|notice| {
        if let Notice::Resumed { fraction, .. } = notice {
            done.push(fraction);
        }
    });
    let count = resumed.double_check(&problem, at_once(folder.path())).unwrap();
    drop(resumed);
    assert_eq!((count.value, count.second_method), (14_772_512, Some(Method::Rows)));
    assert!(matches!(done[..], [1.0, second] if second < 1.0), "{done:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_count_waits_for_the_lock_of_one_that_is_just_dying() {
    let (folder, cancel) = (tempdir().unwrap(), Cancel::new());
    let mut stopped = Counter::new().cancel_on(&cancel).on_progress(|_| cancel.cancel());
    assert!(stopped.double_check(&plain(9), at_once(folder.path())).is_err());
    let files = folder.path().read_dir().unwrap().map(|it| fs::File::open(it.unwrap().path()));
    let files: Vec<fs::File> = files.map(Result::unwrap).collect();
    files.iter().for_each(|file| file.lock().unwrap());
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        drop(files);
    });

    let mut notices = Vec::new();
    let mut counter = Counter::new().on_notice(|notice| notices.push(notice));
    assert_eq!(counter.double_check(&plain(9), at_once(folder.path())).unwrap().value, 352);
    drop(counter);
    assert!(notices.iter().any(|it| matches!(it, Notice::Resumed { .. })), "{notices:?}");
    assert!(!notices.iter().any(|it| matches!(it, Notice::NotSaving(_))), "{notices:?}");
}

#[test]
fn a_count_that_cannot_save_warns_and_goes_on() {
    let folder = tempdir().unwrap();
    let warnings = |folder: &Path| {
        let mut notices = Vec::new();
        let mut counter = Counter::new().on_notice(|notice| notices.push(notice));
        let count = counter.count_recorded(&Problem::Classes(9), None, at_once(folder)).unwrap();
        drop(counter);
        assert_eq!(count.value, 46);
        notices.iter().filter(|notice| matches!(notice, Notice::NotSaving(_))).count()
    };
    fs::write(folder.path().join("file"), "").unwrap();
    assert_eq!(warnings(&folder.path().join("file/below")), 1);

    // An equal count starts and ends while the first holds the file.
    let mut of_second = None;
    let mut first = Counter::new().on_notice(|_| of_second = Some(warnings(folder.path())));
    first.count_recorded(&Problem::Classes(9), None, at_once(folder.path())).unwrap();
    drop(first);
    assert_eq!(of_second, Some(1));
}

/// The counts are frozen for the twenty seconds, which therefore cost no CPU time.
#[test]
#[cfg(all(target_os = "linux", feature = "cli"))]
fn the_command_saves_itself_after_twenty_seconds() {
    use crate::common::command::command;
    use crate::common::process::{send, stop, wait_until};
    use rustix::process::Signal;
    use std::process::Stdio;

    let start = |arguments: &str, state: &Path| {
        let mut count = command(".".as_ref(), arguments);
        count.env("XDG_STATE_HOME", state).stdout(Stdio::piped()).stderr(Stdio::piped());
        count.spawn().unwrap()
    };
    let calls = ["18", "18 --chunks all", "15 --double-check", "17 --no-checkpoint"];
    let [plain, chunks, double, unsaved] = calls.map(|call| {
        let state = tempdir().unwrap();
        let child = start(&format!("{call} -q -j 1 --kernel scalar"), state.path());
        wait_until(|| fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() > 1);
        send(&child, Signal::STOP);
        assert_eq!(state.path().read_dir().unwrap().count(), 0);
        (call, state, child)
    });
    std::thread::sleep(Duration::from_secs(20));
    for ((call, state, child), total) in
        [(plain, 666_090_624), (chunks, 666_090_624), (double, 2_279_184)]
    {
        let folder = state.path().join("queens");
        send(&child, Signal::CONT);
        wait_until(|| checkpoints_in(&folder).iter().any(|it| has_a_record(it)));
        assert_eq!(stop(child, Signal::KILL).code, -9);

        let again = start(&format!("{call} -q"), state.path()).wait_with_output().unwrap();
        let again = crate::common::command::Ran::from(again);
        assert!(again.err.contains("resumed from"), "{again:?}");
        let sum = |line: &str| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap();
        assert_eq!(again.ok().lines().map(sum).sum::<u64>(), total);
        assert_eq!(folder.read_dir().unwrap().count(), 0, "{call}");
    }
    assert_eq!(stop(unsaved.2, Signal::CONT).ok(), "95815104\n");
    assert_eq!(unsaved.1.path().read_dir().unwrap().count(), 0);
}
