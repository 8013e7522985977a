//! Any bytes give boards or an error, and a board that was read is written so that it reads back.
#![no_main]

use queens::{Board, Form, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the settings, so that every sample file is a fair start.
    let forms = [Form::Columns, Form::Grid, Form::Matrix, Form::Squares, Form::Fen];
    let plain = Reader::new();
    let special = match bytes.len() % 8 {
        form @ 0..5 => plain.form(forms[form]),
        5 => plain.first_number(0),
        _ => plain.size(Some(4)),
    };
    for reading in
        [plain, plain.placements(), special].map(|it| it.read(bytes)).into_iter().flatten()
    {
        for board in reading.boards.into_iter().filter(|board| board.size() <= 120).take(3) {
            assert_eq!(board.to_string().parse::<Board>().ok(), Some(board));
        }
    }
});
