//! The files in `samples/boards/`: our own boards, in the forms that other programs print.

use std::fs;

use crate::common::command::{pipe, run};
use crate::common::{as_people_save_it, sample};
use queens::{Board, Reader};

fn table(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(sample(&format!("boards/{name}"))).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(unescape).collect()).collect()
}

fn unescape(field: &str) -> String {
    let parts = field.split("\\\\").map(|part| part.replace("\\n", "\n").replace("\\t", "\t"));
    parts.collect::<Vec<_>>().join("\\")
}

/// Each row has a command, its input, the exit codes that are right, and the output of exit 0.
#[test]
fn inputs_that_are_easy_to_misjudge_get_a_right_answer() {
    let rows = [table("leftovers.tsv"), table("verdicts.tsv"), table("gradings.tsv")].concat();
    assert_eq!(rows.len(), 44 + 34 + 20);
    let wrong = rows.iter().filter_map(|row| {
        let [command, input, codes, output] = &row[..] else { panic!("{row:?}") };
        let ran = pipe(input, command);
        let is_right = codes.split(' ').any(|code| code == ran.code.to_string())
            && (ran.code != 0 || output.is_empty() || ran.out.trim_end() == output);
        (!is_right).then(|| format!("{row:?}: {ran:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_output_of_other_programs_is_read_however_it_was_saved() {
    let columns = |board: &Board| {
        let columns = board.queens().iter().map(|queen| (queen.column + 1).to_string());
        columns.collect::<Vec<_>>().join(" ")
    };
    let mut wrong = Vec::new();
    for row in table("placements.tsv") {
        let [name, wanted, boards] = &row[..] else { panic!("{row:?}") };
        let text = fs::read_to_string(sample(&format!("boards/{name}"))).unwrap();
        for (variant, bytes) in as_people_save_it(&text).iter().enumerate() {
            let read = Reader::new().placements().read(bytes);
            match read.map(|it| it.boards.iter().map(columns).collect::<Vec<_>>().join("; ")) {
                Ok(read) if read == *boards => {}
                Err(_) if wanted == "read or explain" => {}
                other => wrong.push(format!("{name}, variant {variant}: {other:?}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn instances_are_counted_and_another_encoding_is_named() {
    let count = |name: &str| run(&format!("count --board '{}'", sample(&format!("boards/{name}"))));
    assert_eq!(count("blocked.lp").ok(), "2\n");
    assert_eq!(count("excluded-diagonals.param").ok(), "9\n");
    count("dos-frame.txt").fails(2, "UTF-8");
}

#[test]
fn a_refusal_names_the_line_that_is_damaged() {
    run(&format!("check '{}'", sample("boards/damaged-line.txt"))).fails(2, "line 7: ");
}
