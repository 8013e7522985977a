//! This test changes the folder of its process, so it has a program to itself.

mod common;

#[test]
fn a_relative_checkpoint_stays_where_it_was_begun() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::env::set_current_dir(&first).unwrap();
    std::fs::copy(common::sample("v1-colour-n9.ckpt"), "saved").unwrap();
    let mut counter =
        queens::Counter::new().on_notice(|_| std::env::set_current_dir(&second).unwrap());
    assert_eq!(counter.count_recorded(&common::plain(9), None, "saved").unwrap().value, 352);
    assert_eq!(queens::merge(&[first.path().join("saved")], None).unwrap().total, Some(352));
    assert_eq!(std::env::current_dir().unwrap().read_dir().unwrap().count(), 0);
}
