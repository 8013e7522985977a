//! The working folder belongs to the whole process, so this test runs in a process of its own.

use std::process::Command;

use crate::common::{plain, sample};

const NAME: &str = "working_folder::a_relative_checkpoint_stays_where_it_was_begun";
const IS_ALONE: &str = "QUEENS_TEST_IS_ALONE";

#[test]
fn a_relative_checkpoint_stays_where_it_was_begun() {
    if std::env::var_os(IS_ALONE).is_none() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let output = alone.args(["--exact", NAME]).env(IS_ALONE, "1").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let first = tempfile::tempdir().unwrap();
    let second = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&first).unwrap();
    std::fs::copy(sample("v1-colour-n9.ckpt"), "saved").unwrap();
    let mut counter =
        queens::Counter::new().on_notice(|_| std::env::set_current_dir(&second).unwrap());
    assert_eq!(counter.count_recorded(&plain(9), None, "saved").unwrap().value, 352);
    assert_eq!(queens::merge(&[first.path().join("saved")], None).unwrap().total, Some(352));
    assert_eq!(std::env::current_dir().unwrap().read_dir().unwrap().count(), 0);
}
