//! Every form of board file reads as its clean twin.

use crate::common::{as_people_save_it, read_boards};
use fastrand::Rng;
use queens::{Board, Square};

const WITH_QUEENS: &[&str] = &[
    ". Q . .\n. . . Q\n. . . .\n. . . .\n",
    "_q__\n___♛\n____\n____\n",
    "-,♕,-,-\n-;-;-;Q\n-\t-\t-\t-\n\"-\",\"-\",\"-\",\"-\",\n",
    "4\n.Q..\n...Q\n....\n....\n0\n",
    "0 1 0 0\n0 0 0 1\n0 0 0 0\n0 0 0 0\n",
    "4\n0100\n0001\n0000\n0000\n",
    "[[0,1,0,0],\n [0,0,0,1],\n [0,0,0,0],\n [0,0,0,0]]\n",
    "2 4 0 0\n",
    "(2,4,0,0)\n",
    "[2, 4, 0, 0]\n",
    "[\n  2,\n  4,\n  0,\n  0\n]\n",
    "4\n2 4 0 0\n",
    "[\".Q..\",\"...Q\",\"....\",\"....\"]\n",
    "1Q2/3Q/4/4\n",
    "1Q2/3Q/4/4 w - - 0 1\n",
    "language ESSENCE' 1.0\nletting n = 4\nletting init = [[0, 1], [1, 3]] $ from 0\n",
];

const WITH_BLOCKS: &[&str] = &[
    "* . .\n. . #\n. . .\n",
    "#..\n..*\n...\n",
    "letting n = 3\nletting blocks = [[1,1],\n[2,3],\n]\n",
    "{\"n\": 3, \"blocks\": [[0,0], [1,2]]}\n",
    "[\"*..\",\n \"..*\",\n \"...\"]\n",
];

fn saved_and_titled(text: &str) -> Vec<Vec<u8>> {
    let titles: [&[u8]; 3] =
        [b"Puzzle 7: a hard one\n", b"# 4 queens, letting two stand\n\n", b"R\xE4tsel\n"];
    let titled = titles.map(|title| [title, text.as_bytes()].concat());
    [as_people_save_it(text), titled.into()].concat()
}

#[test]
fn every_form_reads_as_its_clean_twin() {
    let queens =
        Board::new(4).unwrap().with_queens([Square::new(0, 1), Square::new(1, 3)]).unwrap();
    let blocks =
        Board::new(3).unwrap().with_blocked([Square::new(0, 0), Square::new(1, 2)]).unwrap();
    for (texts, expected) in [(WITH_QUEENS, queens), (WITH_BLOCKS, blocks)] {
        for bytes in texts.iter().flat_map(|text| saved_and_titled(text)) {
            let read = read_boards(&bytes, None).map_err(|error| error.to_string());
            assert_eq!(read, Ok(vec![expected.clone()]), "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn a_file_may_hold_several_boards() {
    let sizes = |text: &str| {
        read_boards(text.as_bytes(), None).unwrap().iter().map(Board::size).collect::<Vec<_>>()
    };
    assert_eq!(sizes("2\n..\n.*\n3\n...\n...\n...\n1\n.\n0\n"), [2, 3, 1]);
    assert_eq!(sizes("Case 1:\n..\n..\n\nCase 2:\nQ\n"), [2, 1]);
    assert_eq!(sizes("2 4 1 3\n3 1 4 2\n"), [4, 4]);
    assert_eq!(sizes("[2,4,1,3]\n[3,1,4,2]\n"), [4, 4]);
    assert_eq!(sizes("[[2,4,1,3],[3,1,4,2]]"), [4, 4]);
    assert_eq!(sizes("[[\"Q.\",\"..\"],[\"Q\"]]"), [2, 1]);
    assert_eq!(sizes(&format!("10\n{}", "0000000000\n".repeat(10))), [10]);
    assert_eq!(sizes(&["11Q", "12"].repeat(6).join("/")), [12]);
}

#[test]
fn the_forms_of_other_programs_are_read() {
    let solution = read_boards(b"2 4 1 3", None).unwrap().remove(0);
    for (text, boards) in [
        ("[2 4 1 3;2 4 1 3]", 2),
        ("1) 2 4 1 3\n2) 2 4 1 3\n", 2),
        ("[(1, 2), (2, 4), (3, 1), (4, 3)]", 1),
        ("Qb4 Qd3 Qa2 Qc1", 1),
        ("2, 4, 1, 3,\n[2,4,1,3,]\n", 2),
        ("1 2 3 4\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n", 1),
        ("2413\n2413\n", 2),
        ("Answer: 1\nqueen(3,1) queen(1,2) queen(4,3) queen(2,4)\nSATISFIABLE\n", 1),
        ("letting q be [2, 4, 1, 3; int(1..4)]", 1),
        ("[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]", 1),
        (",Q,,\n,,,Q\nQ,,,\n,,Q,\n", 1),
        ("\tQ\n\t\t\tQ\nQ\n\t\tQ\n", 1),
        ("  a b c d\n4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n", 1),
        ("| | Q | | | 4\n| | | | Q | 3\n| Q | | | | 2\n| | | Q | | 1\n", 1),
        (".\x1B[31mQ\x1B[0m..\n...Q\nQ...\n..Q.\n", 1),
        ("It is [2, 4, 1, 3].", 1),
    ] {
        let read = read_boards(text.as_bytes(), None).map_err(|error| error.to_string());
        assert_eq!(read, Ok(vec![solution.clone(); boards]), "{text}");
    }
}

#[test]
fn public_instance_forms_block_the_right_squares() {
    for (text, twin) in [
        ("board(3).\nblock(1,2).\nblock(3,3).\n", ".*.\n...\n..*\n"),
        ("n = 3\nnumdiags = 2\ndiags = [[1, 1], [4, 0]]", ".*.\n*..\n*..\n"),
        ("letting n be 2\nletting blocks be [[1,2; int(1..2)]; int(1..1)]", ".*\n..\n"),
    ] {
        let [read, twin] = [text, twin].map(|text| read_boards(text.as_bytes(), None).unwrap());
        assert_eq!(read, twin, "{text}");
    }
}

#[test]
fn an_error_gives_the_line_and_the_cause() {
    for (text, expected) in [
        ("title\n...\n..\n...\n", "line 3: row 2 has 2 squares"),
        ("...\n...\n", "line 2: the board is 3 wide but has 2"),
        ("0 1 0\n0 0\n0 0 0\n", "line 2: row 2 has 2 squares"),
        ("..\n.X\n", "line 2: X is a queen to some"),
        ("..\n.?\n", "line 2: `.?` is no number and no square"),
        ("3\n..\n..\n", "line 1: 3 is no size or number of the boards"),
        ("r1,r2,r3,r4\n2,4,1,3\n", "line 1: this line is not of the same form as line 2"),
        ("\n2 5 1 3\n", "line 2: column 5 of row 2 is off the board"),
        ("2 -4 1 3\n", "line 1: column -4 of row 2 is off the board"),
        ("1Q2/3Q/Q2/2Q1", "line 1: row 3 has 3 squares"),
        ("letting n = 3\nletting blocks = [[1,1],\n[0,2]]", "line 3: [0,2] is off the board"),
        ("letting n = 3\nletting init = [[3,1]]", "line 2: [3,1] is off the board"),
        (
            "letting n = 3\nletting blocks = [[1,1]]\nletting init = [[0,0]]",
            "line 3: square 1:1 has a queen and is blocked",
        ),
        ("letting n = 3\nletting blocks = [[1,1],", "line 2: the file ends"),
        ("{\"n\": 3,\n\"blocks\": [[0,0],\n[3,0]]}", "line 3: [3,0] is off the board"),
        ("{\"n\": 3, \"queens\": [[0,0]]}", "unknown field `queens`"),
        ("[\"..\",\n\".\"]", "line 2: row 2 has 1 squares"),
        ("{\"n\": 99999999999}", "too wide"),
        ("2 4 1 3\n3 one 4 2\n", "line 2: "),
        (" Q\n   Q\nQ\n  Q\n", "line 1: spaces do not count"),
        (" Q\n\n   Q\n\nQ\n\n  Q\n", "line 1: spaces do not count"),
        ("1,2,4,1,3\n2,3,1,4,2\n", "may be a board after a number"),
        ("Solution 1 2 4 1 3\n", "nor a label with a colon"),
        ("2 4 1 3\nS = [1/1, 2/2, 3/3, 4/4]\n", "line 2: `S = [1/1, 2/2, 3/3, 4/4]` could be"),
        ("2 4 1 3\nx1 = 1\nx2 = 2\nx3 = 3\nx4 = 4\n", "line 2: `x1 = 1` could be a board"),
        (
            "2 4 1 3\nhttps://example.org/Q3/1Q2/2Q1/3Q\n",
            "line 2: `https://example.org/Q3/1…` could be",
        ),
        ("2 4 1 3\nQooo\noQoo\nooQo\noooQ\n", "line 2: `Qooo` and the lines below"),
        ("n = 4\nnumdiags = 2\ndiags = [[1, 1]]", "numdiags is 2, but diags has 1"),
        ("", "no board found"),
    ] {
        let error = read_boards(text.as_bytes(), None).unwrap_err().to_string();
        assert!(error.contains(expected), "{text:?} gave {error:?}");
    }
}

#[test]
fn mangled_files_give_a_board_or_a_message() {
    let mut random = Rng::with_seed(2);
    let texts = [WITH_QUEENS, WITH_BLOCKS].concat();
    for _ in 0..5000 {
        let mut bytes = random.choice(&texts).unwrap().as_bytes().to_vec();
        for _ in 0..random.usize(1..6) {
            let likely = random.choice(*b"019[]{}\",/\n Q#-").unwrap();
            let byte = if random.bool() { random.u8(..) } else { likely };
            match (random.usize(..bytes.len()), random.u8(..3)) {
                (at, 0) => bytes[at] = byte,
                (at, 1) => bytes.insert(at, byte),
                (at, _) => drop(bytes.remove(at)),
            }
        }
        let is_sound = |board: &Board| board.queens().iter().all(|it| it.column < board.size());
        match read_boards(&bytes, None) {
            Ok(boards) => assert!(boards.iter().all(is_sound), "{bytes:?}"),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{bytes:?}"),
        }
    }
}

#[test]
fn random_bytes_give_a_board_or_a_message() {
    let mut random = Rng::with_seed(2);
    for _ in 0..5000 {
        let bytes: Vec<u8> = (0..random.usize(..40)).map(|_| random.u8(..)).collect();
        match read_boards(&bytes, None) {
            Ok(boards) => assert!(!boards.is_empty(), "{bytes:?}"),
            Err(error) => assert!(!error.to_string().is_empty(), "{bytes:?}"),
        }
    }
}
