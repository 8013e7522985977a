//! Makes sure that the advice in a refusal works, by following it.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::ends_field;
use super::{Form, Reader, Reading};
use crate::error::{Error, Remedy};
use lazy_regex::{regex, regex_replace_all};

/// Adds to an error the forms and signs that make sense of the text, and drops options that do not help.
pub(super) fn with_tested_advice(error: Error, text: &str, reader: Reader) -> Error {
    let is_sure = |remedy: Remedy| matches!(remedy, Remedy::Torus | Remedy::GiveSize);
    let (cause, mut offered) = match error {
        Error::Invalid(cause) => (cause, Vec::new()),
        Error::Unclear { cause, remedies } if !is_sure(remedies[0]) => (cause, remedies),
        other => return other,
    };
    let wordless = regex_replace_all!(r"(?m)^.*[a-zA-Z]{3}.*$", text, "");
    let follow = |remedy: &Remedy| match *remedy {
        Remedy::NumberFromZero => reader.first_number(0).read_text(text),
        Remedy::GiveSigns([queen, free]) => reader.signs(queen, free).read_text(text),
        Remedy::GiveForm { form, size } => reader.size(Some(size)).form(form).read_text(text),
        Remedy::DropWords { form, size } => reader.size(Some(size)).form(form).read_text(&wordless),
        _ => Err(Error::Cancelled),
    };
    // A reading makes sense if most of its boards have queens, and none that attack each other.
    let makes_sense = |Reading { boards, flaws, .. }| {
        let sound = boards.iter().filter(|it| !it.queens().is_empty() && !it.is_hopeless());
        2 * sound.count() > boards.len() + flaws.len()
    };
    let way_out = guesses(text, &wordless, reader).find(|it| follow(it).is_ok_and(makes_sense));
    offered.retain(|remedy| match remedy {
        // A comment would hide a board that can be read.
        Remedy::Comment => way_out.is_none(),
        Remedy::GiveForm { .. } | Remedy::NumberFromZero => {
            Some(*remedy) != way_out && follow(remedy).is_ok()
        }
        _ => true,
    });
    Error::unclear(cause, &[way_out.as_slice(), &offered].concat())
}

/// The size is taken from the largest number, and the signs are the two commonest characters of lines
/// that have at most three.
fn guesses(text: &str, wordless: &str, reader: Reader) -> impl Iterator<Item = Remedy> {
    let numbers =
        || regex!("[0-9]+").find_iter(wordless).filter_map(|it| it.as_str().parse::<u32>().ok());
    let reach = numbers().max().unwrap_or(0) as usize + usize::from(numbers().any(|it| it == 0));
    let size = reader.size.unwrap_or(reach);
    let mut counts = BTreeMap::<char, usize>::new();
    for line in text.lines().map(|line| line.chars().filter(|&c| !ends_field(c))) {
        if BTreeSet::from_iter(line.clone()).len() <= 3 {
            for sign in line {
                *counts.entry(sign).or_default() += 1;
            }
        }
    }
    let mut signs = Vec::from_iter(counts.keys().copied());
    signs.sort_by_key(|sign| counts[sign]);
    let forms = [Form::Columns, Form::Squares];
    let guesses = signs.last_chunk().map(|&signs| Remedy::GiveSigns(signs)).into_iter();
    let guesses = guesses.chain(forms.map(|form| Remedy::GiveForm { form, size }));
    guesses.chain(forms.map(|form| Remedy::DropWords { form, size }))
}
