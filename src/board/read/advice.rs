//! Makes sure that the advice in a refusal works, by following it.

use std::collections::{BTreeMap, BTreeSet};

use lazy_regex::{regex, regex_captures};

use super::figures::wording;
use super::tokens::ends_field;
use super::{Form, Reader, Reading, statements};
use crate::error::{Error, Remedy};

/// Adds to an error an option that makes sense of the text, and drops the remedies that do not help. If no
/// option is left, the last resort is to cut the boards out.
pub(super) fn with_tested_advice(error: Error, text: &str, reader: Reader) -> Error {
    let (cause, offered) = match error {
        Error::Invalid(cause) => (cause, Vec::new()),
        Error::Unclear { cause, remedies } => (cause, remedies),
        other => return other,
    };
    // These two say what the file lacks, whatever its boards are.
    if offered.first() == Some(&Remedy::Torus)
        || offered == [Remedy::GiveSize] && reader.size.is_none()
    {
        return Error::unclear(cause, &offered);
    }
    let sound_share =
        |remedy: Remedy| Some(sound_share(&following(remedy, reader)?.read_text(text).ok()?));
    let way_out =
        guesses(text, reader).find(|&it| sound_share(it).is_some_and(|share| share > 0.5));
    // A board that is to be completed may well have no solution. A placement is meant to be one.
    let works = |&remedy: &Remedy| {
        Some(remedy) != way_out
            && sound_share(remedy).is_some_and(|it| it > 0.0 || !reader.wants_placements)
    };
    let mut remedies: Vec<Remedy> =
        way_out.into_iter().chain(offered.iter().copied().filter(works)).collect();
    for remedy in &mut remedies {
        if let Remedy::GiveForm { size, .. } = remedy {
            size.take_if(|_| reader.size.is_some());
        }
    }
    // A comment would hide a board that can be read, and would mend only one of many like lines.
    if offered.contains(&Remedy::Comment) && way_out.is_none() && !has_lines_like_it(&cause, text) {
        remedies.push(Remedy::Comment);
    }
    if remedies.iter().all(|&it| it == Remedy::Comment) && !statements::is_instance(text) {
        remedies.push(Remedy::CutOut);
    }
    Error::unclear(cause, &remedies)
}

/// The reader that follows a remedy. There is none if the remedy is no option, or goes against one that was given.
fn following(remedy: Remedy, reader: Reader) -> Option<Reader> {
    match remedy {
        Remedy::NumberFromZero if reader.first_number.is_none() => Some(reader.first_number(0)),
        Remedy::NumberFromOne if reader.first_number.is_none() => Some(reader.first_number(1)),
        Remedy::GiveSigns([queen, free]) if reader.signs.is_none() => {
            Some(reader.signs(queen, free))
        }
        Remedy::GiveForm { form, size }
            if reader.form.is_none() && reader.size.or(size) == size =>
        {
            Some(reader.size(size).form(form))
        }
        _ => None,
    }
}

/// The share of the boards that fit their size, and have queens of which none attacks another.
fn sound_share(Reading { boards, flaws, .. }: &Reading) -> f64 {
    let is_flawed = |at: usize| flaws.binary_search_by_key(&at, |flaw| flaw.0).is_ok();
    let is_sound = |at: &usize| {
        !is_flawed(*at) && !boards[*at].queens().is_empty() && !boards[*at].is_hopeless()
    };
    (0..boards.len()).filter(is_sound).count() as f64 / boards.len().max(1) as f64
}

/// Whether the line that a cause names has more than numbers, and another line differs from it only in those.
fn has_lines_like_it(cause: &str, text: &str) -> bool {
    let named =
        regex_captures!(r"^line (\d+):", cause).and_then(|(_, line)| line.parse::<usize>().ok());
    let Some(line) = named.and_then(|line| text.lines().nth(line - 1)) else { return false };
    let its_wording = wording(line);
    let mut alike = text.lines().filter(|other| wording(other) == its_wording);
    !its_wording.is_empty() && alike.nth(1).is_some()
}

/// The size is taken from the largest number, and the signs are the two commonest characters of lines
/// that have at most three.
fn guesses(text: &str, reader: Reader) -> impl Iterator<Item = Remedy> {
    let lines = || text.lines().filter(|line| !line.starts_with('#'));
    let numbers = || {
        let digits = lines().flat_map(|line| regex!("[0-9]+").find_iter(line));
        digits.filter_map(|it| it.as_str().parse::<u32>().ok())
    };
    let reach = numbers().max().unwrap_or(0) as usize + usize::from(numbers().any(|it| it == 0));
    let size = Some(reader.size.unwrap_or(reach));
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
    guesses.chain(forms.map(|form| Remedy::GiveForm { form, size }))
}
