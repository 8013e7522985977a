//! Checkpoints, shards, merging and audits, through the library.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{plain, sample};
use queens::{
    Audit, Board, Cancel, Count, Counter, Error, Kernel, Method, Missing, Notice, Problem, Shard,
    Square, Turn, merge,
};
use tempfile::{TempDir, tempdir};

fn file_with(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("count.ckpt");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn resume(n: usize, path: &Path) -> queens::Result<u128> {
    Counter::new().threads(1).count_recorded(&plain(n), None, path).map(|count| count.value)
}

/// Returns the count, and the records and damaged lines that it said it had found.
fn resume_and_listen(n: usize, path: &Path) -> (Count, usize, usize) {
    let mut found = (0, 0);
    let mut counter = Counter::new().on_notice(|notice| {
        if let Notice::Resumed { records, damaged_lines, .. } = notice {
            found = (records, damaged_lines);
        }
    });
    let count = counter.count_recorded(&plain(n), None, path).unwrap();
    drop(counter);
    (count, found.0, found.1)
}

fn total(paths: &[impl AsRef<Path>]) -> Option<u128> {
    merge(paths, None).unwrap().total
}

/// A file as `docs/checkpoint-format.md` describes it.
fn written_by_hand(n: usize, records: &[(u64, u64, u128)]) -> String {
    let header = format!(
        "queens-checkpoint version=1 n={n} method=colour positions={} shard=1/1",
        1u64 << n
    );
    let line = |covered: &str, fields: &str| {
        format!("{fields} {:08x}\n", crc32fast::hash(format!("{covered}{fields}").as_bytes()))
    };
    let records = records
        .iter()
        .map(|(start, end, sum)| line(&format!("{n} colour "), &format!("{start} {end} {sum}")));
    line("", &header) + &records.collect::<String>()
}

#[test]
fn the_samples_of_format_version_1_resume_merge_and_audit() {
    for (name, n, method, expected) in
        [("v1-colour-n9.ckpt", 9, Method::Colour, 352), ("v1-rows-n9.ckpt", 9, Method::Rows, 352)]
    {
        let audit = Audit::open_all(&[sample(name)], None).unwrap();
        assert_eq!(Counter::new().audit(&audit, None, |_| {}).unwrap().wrong, 0);
        assert_eq!(total(&[sample(name)]), None);
        let (_folder, path) = file_with(fs::read(sample(name)).unwrap());
        let (count, records, damaged_lines) = resume_and_listen(n, &path);
        assert_eq!(
            (count.value, count.method, records, damaged_lines),
            (expected, method, audit.records(), 0)
        );
        assert_eq!(total(&[&path]), Some(expected));
    }
}

#[test]
fn finished_work_is_not_redone() {
    // A wrong sum with a right checksum shows that the record was believed.
    let (_folder, path) = file_with(written_by_hand(8, &[(0, 3, 1000)]));
    assert_eq!(resume(8, &path).unwrap(), 1092);
    let finished = fs::read(&path).unwrap();
    assert_eq!(resume(8, &path).unwrap(), 1092);
    assert_eq!(fs::read(&path).unwrap(), finished);
}

#[test]
fn drafts_are_no_part_of_a_total_and_no_damage() {
    let draft = "#draft 98304 98307 1000";
    let checksum = crc32fast::hash(format!("8 colour {draft}").as_bytes());
    let (_folder, path) = file_with(written_by_hand(8, &[]) + &format!("{draft} {checksum:08x}\n"));
    let (count, records, damaged_lines) = resume_and_listen(8, &path);
    assert_eq!((count.value, records, damaged_lines), (92, 1, 0));
}

/// Shard 1 is whole, and shard 2 is cut off, as release 0.1.0 wrote them.
#[test]
fn shards_that_the_first_release_began_are_finished() {
    let files = ["v1-n14-1-of-3.ckpt", "v1-n14-2-of-3.ckpt"]
        .map(|name| file_with(fs::read(sample(name)).unwrap()));
    let [first, second] = files.each_ref().map(|(_, path)| path.clone());
    let third = first.with_extension("third");
    let before = fs::read(&first).unwrap();
    for (index, path) in (1..).zip([&first, &second, &third]) {
        Counter::new()
            .count_recorded(&plain(14), Some(Shard::new(index, 3).unwrap()), path)
            .unwrap();
    }
    assert_eq!(fs::read(&first).unwrap(), before);
    assert_eq!(total(&[first, second, third]), Some(365_596));
}

fn finished_checkpoint(method: Method) -> Vec<u8> {
    let (_folder, path) = file_with("");
    assert_eq!(
        Counter::new().method(method).count_recorded(&plain(5), None, &path).unwrap().value,
        10
    );
    fs::read(path).unwrap()
}

#[test]
fn a_file_cut_at_any_byte_resumes() {
    let (_folder, path) = file_with("");
    for whole in [Method::Colour, Method::Rows].map(finished_checkpoint) {
        for len in 0..=whole.len() {
            fs::write(&path, &whole[..len]).unwrap();
            assert_eq!(resume(5, &path).unwrap(), 10, "{len}");
            assert_eq!(total(&[&path]), Some(10), "{len}");
        }
    }
}

#[test]
fn what_a_crash_leaves_of_a_new_file_starts_afresh() {
    for (begun, nuls) in [("", 1), ("", 70_000), ("queens-checkpoint version=1 n=", 40)] {
        let (_folder, path) = file_with(begun.to_owned() + &"\0".repeat(nuls));
        assert_eq!(resume(8, &path).unwrap(), 92);
        assert_eq!(total(&[&path]), Some(92));
    }
    let other = "\0".repeat(70_000) + "data";
    let (_folder, path) = file_with(&other);
    assert!(resume(8, &path).is_err() && fs::read_to_string(&path).unwrap() == other);
}

#[test]
fn a_resumed_run_says_so_first_and_starts_from_the_work_done() {
    let (_folder, path) = file_with(fs::read(sample("v1-n14-2-of-3.ckpt")).unwrap());
    let told = std::cell::Cell::new(0.0);
    let mut counter = Counter::new()
        .on_notice(|notice| match notice {
            Notice::Resumed { records: 199, fraction, .. } => told.set(fraction),
            other => panic!("{other:?}"),
        })
        .on_progress(|progress| assert_eq!(progress.resumed, told.get()));
    counter.count_recorded(&plain(14), Some(Shard::new(2, 3).unwrap()), &path).unwrap();
    assert!(0.0 < told.get() && told.get() < 1.0, "{told:?}");
}

#[test]
#[cfg(unix)]
fn work_outlives_a_file_that_is_taken_away() {
    let replace = |path: &Path| fs::remove_file(path).and_then(|()| fs::write(path, "other"));
    type Deed = fn(&Path) -> std::io::Result<()>;
    let deeds: [(Deed, _, _); 3] = [
        (|path| fs::remove_file(path), "deleted or replaced", Some("count.ckpt")),
        (replace, "deleted or replaced", Some("count.ckpt.rescued1")),
        (|path| fs::write(path, ""), "cut it short", None),
    ];
    for (deed, cause, saved) in deeds {
        let (folder, path) = file_with(fs::read(sample("v1-colour-n9.ckpt")).unwrap());
        let mut counter = Counter::new().on_notice(|_| deed(&path).unwrap());
        let error = counter.count_recorded(&plain(9), None, &path).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        if let Some(name) = saved {
            assert!(error.ends_with(name), "{error}");
            assert_eq!(total(&[folder.path().join(name)]), Some(352));
        }
    }
}

#[test]
fn a_lock_that_is_let_go_is_waited_for() {
    let (_folder, path) = file_with("");
    let holder = fs::File::open(&path).unwrap();
    holder.lock().unwrap();
    let mut counter = Counter::new().on_notice(|notice| {
        assert_eq!(notice, Notice::WaitingForLock);
        holder.unlock().unwrap();
    });
    assert_eq!(counter.count_recorded(&plain(8), None, &path).unwrap().value, 92);
}

#[test]
fn a_changed_byte_is_recomputed_or_refused() {
    let (_folder, path) = file_with("");
    let whole = finished_checkpoint(Method::Colour);
    let mut random = fastrand::Rng::with_seed(1);
    for at in 0..whole.len() {
        for byte in [whole[at] ^ 1, random.choice(*b"019 \n\r#\0\xFF").unwrap()] {
            let mut changed = whole.clone();
            changed[at] = byte;
            fs::write(&path, &changed).unwrap();
            assert!(
                merge(&[&path], None)
                    .map_or(true, |merged| merged.total.is_none_or(|total| total == 10))
            );
            match resume(5, &path) {
                Ok(total) => assert_eq!(total, 10),
                Err(_) => assert_eq!(fs::read(&path).unwrap(), changed),
            }
        }
    }
}

#[test]
fn a_file_that_an_editor_saved_resumes() {
    let text = fs::read_to_string(sample("v1-colour-n9.ckpt")).unwrap();
    let windows = format!("\u{FEFF}{}", text.replace('\n', " \r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        windows.as_bytes(),
        text.trim_end().as_bytes(),
        text.replace('\n', "\r").as_bytes(),
        &utf16,
        &utf16[..utf16.len() - 1],
    ] {
        let (_folder, path) = file_with(bytes);
        let (count, records, _) = resume_and_listen(9, &path);
        assert_eq!((count.value, records), (352, text.lines().count() - 1));
        assert_eq!(total(&[&path]), Some(352));
    }
}

#[test]
fn other_files_are_refused_and_left_untouched() {
    let later = "queens-checkpoint version=6 n=8\n";
    for (text, cause) in [
        (&written_by_hand(9, &[])[..], "N = 9"),
        ("my notes", "not a checkpoint"),
        ("0 0 0 ok\n", "ColorSplit"),
        (later, "version is 6"),
    ] {
        let (_folder, path) = file_with(text);
        assert!(resume(8, &path).unwrap_err().to_string().contains(cause), "{cause}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let (_folder, path) = file_with(written_by_hand(8, &[]));
    assert!(Counter::new().method(Method::Rows).count_recorded(&plain(8), None, &path).is_err());
    assert!(
        Counter::new().count_recorded(&plain(8), Some(Shard::new(1, 2).unwrap()), &path).is_err()
    );
    assert!(matches!(resume(8, &path.join("below")), Err(Error::File { .. })));
}

#[test]
fn shards_of_different_kernels_and_threads_merge() {
    for (n, method, shards, expected) in
        [(15, Method::Colour, 5, 2_279_184), (11, Method::Rows, 3, 2680), (1, Method::Colour, 4, 1)]
    {
        let folder = tempdir().unwrap();
        let kernels = Kernel::available();
        let paths: Vec<PathBuf> =
            (1..=shards).map(|index| folder.path().join(index.to_string())).collect();
        for (index, path) in (1..).zip(&paths) {
            let mut counter = Counter::new()
                .method(method)
                .kernel(kernels[index % kernels.len()])
                .threads(index * index);
            counter
                .count_recorded(&plain(n), Some(Shard::new(index, shards).unwrap()), path)
                .unwrap();
            fs::write(path, fs::read_to_string(path).unwrap().replace('\n', "\r\n")).unwrap();
        }
        assert_eq!(total(&paths), Some(expected));
        assert_eq!(total(&[&paths[..], &paths[..2]].concat()), Some(expected));
        assert_eq!(
            merge(&paths[1..], None).unwrap().missing,
            [Missing::Shard(Shard::new(1, shards).unwrap(), None)]
        );

        let whole = folder.path().join("whole");
        Counter::new().method(method).threads(1).count_recorded(&plain(n), None, &whole).unwrap();
        assert_eq!(total(&[&paths[0], &whole, &paths[2]]), Some(expected));
    }
}

#[test]
fn totals_above_64_bits_merge_exactly() {
    let (_a, a) = file_with(written_by_hand(30, &[(0, 1 << 20, u64::MAX.into())]));
    let (_b, b) = file_with(written_by_hand(30, &[(1 << 20, 1 << 30, (1 << 100) + 1)]));
    assert_eq!(total(&[a, b]), Some((1 << 100) + (1 << 64)));
}

#[test]
fn merge_refuses_other_problems_and_reports_disagreement() {
    let files = [(8, 92), (8, 93), (9, 352)]
        .map(|(n, sum)| file_with(written_by_hand(n, &[(0, 1 << n, sum)])));
    assert!(matches!(merge(&[&files[0].1, &files[1].1], None), Err(Error::Mismatch(_))));
    assert!(matches!(merge(&[&files[0].1, &files[2].1], None), Err(Error::Invalid(_))));
    assert!(matches!(merge(&[&files[0].1], Some(9)), Err(Error::Invalid(_))));
}

#[test]
fn a_seed_decides_which_records_are_audited() {
    let lines = |seed| {
        let audit =
            Audit::open_all(&[sample("v1-colour-n9.ckpt")], None).unwrap().sample(4, seed).unwrap();
        let mut lines = Vec::new();
        Counter::new().audit(&audit, None, |record| lines.push(record.line)).unwrap();
        lines
    };
    assert!(lines(1).len() == 4 && lines(1) == lines(1) && lines(1) != lines(2));
}

#[test]
fn a_new_file_has_the_newest_format_and_work_after_an_end_mark_is_unknown() {
    assert!(finished_checkpoint(Method::Colour).starts_with(b"queens-checkpoint version=5 "));

    let (_folder, path) = file_with(written_by_hand(8, &[]));
    Counter::new().count_chunks(8, &[60], &path, |_, _| {}).unwrap();
    assert!(matches!(merge(&[&path], None).unwrap().runs[..], [Some(_)]));
    let by_old_release = written_by_hand(8, &[(0, 1, 0)]);
    let (_, record) = by_old_release.split_once('\n').unwrap();
    let ours = fs::read_to_string(&path).unwrap();
    assert!(!ours.contains("#end"));
    fs::write(&path, ours + "#end\n" + record).unwrap();
    assert!(matches!(merge(&[&path], None).unwrap().runs[..], [None, Some(_)]));
}

fn bookmarks_in(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().filter(|line| line.starts_with("#bookmark")).map(String::from).collect()
}

/// A position of each of these takes minutes to ages.
#[test]
fn every_search_saves_part_of_a_position_and_goes_on_from_there() {
    let torus = Board::new(37).unwrap().with_torus(true).with_queens([Square::new(0, 0)]);
    assert_bookmarks_advance(vec![
        (with_queens(40, 6), Method::Tightest),
        (with_queens(70, 1), Method::Tightest),
        (Problem::Solutions(torus.unwrap()), Method::Tightest),
        (Problem::Symmetric(50, Turn::Half), Method::Rows),
        (Problem::Symmetric(60, Turn::Quarter), Method::Images),
        (plain(18), Method::Array),
        (plain(15), Method::Permutations),
    ]);
}

#[test]
#[ignore = "it takes five seconds to reach a long position"]
fn the_row_search_saves_part_of_a_position_and_goes_on_from_there() {
    assert_bookmarks_advance(vec![(with_queens(32, 1), Method::Rows)]);
}

fn with_queens(n: usize, given: usize) -> Problem {
    let queens = (0..given).map(|it| Square::new(3 * it, (6 * it + 1) % (n + 1)));
    Problem::Solutions(Board::new(n).unwrap().with_queens(queens).unwrap())
}

/// Each of these counts must have positions that take far longer than the wait for a report.
fn assert_bookmarks_advance(counts: Vec<(Problem, Method)>) {
    for (problem, method) in counts {
        let (_folder, path) = file_with("");
        // It is stopped once so many reports have come without a new record.
        let run_briefly = |patience: u32| {
            let cancel = Cancel::new();
            let mut last_length = 0;
            let mut idle_reports = 0;
            let counter = Counter::new().threads(1).method(method).cancel_on(&cancel);
            let mut counter = counter.on_progress(|_| {
                let length = path.metadata().unwrap().len();
                idle_reports += u32::from(std::mem::replace(&mut last_length, length) == length);
                if idle_reports >= patience {
                    cancel.cancel();
                }
            });
            assert!(matches!(counter.count_recorded(&problem, None, &path), Err(Error::Cancelled)));
            bookmarks_in(&path)
        };
        let first = (0..10).map(|round| run_briefly(1 << round)).find(|it| !it.is_empty());
        let first = first.unwrap_or_else(|| panic!("{problem} by {method} left no bookmark"));
        let later =
            (0..10).map(|round| run_briefly(1 << round)).find(|it| it.last() != first.last());
        assert!(later.is_some(), "{problem} by {method} did not go on");
    }
}

#[test]
fn a_bookmark_is_believed() {
    let (_folder, path) = file_with("");
    let mut counter = Counter::new().method(Method::Array);
    assert_eq!(counter.count_recorded(&plain(8), None, &path).unwrap().value, 92);
    // With a queen in the corner, only one solution has its second queen in column 5, and two in 6.
    let bookmark = "#bookmark 0 5 1000";
    let checksum = crc32fast::hash(format!("8 array {bookmark}").as_bytes());
    let header = fs::read_to_string(&path).unwrap().lines().next().unwrap().to_owned();
    fs::write(&path, format!("{header}\n{bookmark} {checksum:08x}\n")).unwrap();
    assert_eq!(counter.count_recorded(&plain(8), None, &path).unwrap().value, 1000 + 3 + 88);
}

#[test]
fn progress_moves_within_one_long_position() {
    let cancel = Cancel::new();
    let counter = Counter::new().threads(1).method(Method::Permutations).cancel_on(&cancel);
    let mut counter = counter.on_progress(|progress| {
        assert_eq!(progress.done, 0);
        if progress.fraction > 0.0 {
            cancel.cancel();
        }
    });
    assert!(matches!(counter.count(15), Err(Error::Cancelled)));
}
