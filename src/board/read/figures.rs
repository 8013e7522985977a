//! Tells what the numbers in a line of prose are.
//!
//! Programs print dates, times and counts around their boards. A number that is no part of a date, a
//! time or a decimal, and that does not state the size, is **free**. Only free numbers could be the
//! columns of a board in a form that we do not know.

use std::sync::LazyLock;

use lazy_regex::{Regex, regex, regex_is_match};

#[derive(Default)]
pub(super) struct Figures {
    /// The digits of each free number.
    pub(super) free: Vec<String>,
    /// The sizes that are stated, as in `N = 8`, `size 8`, `8x8` or `8 queens`.
    pub(super) sizes: Vec<usize>,
}

pub(super) fn figures(text: &str) -> Figures {
    let mut figures = Figures::default();
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return figures;
    }
    for found in KINDS.find_iter(text).map(|it| it.as_str()) {
        let numbers =
            regex!(r"[0-9][0-9,]*").find_iter(found).map(|it| it.as_str().replace(',', ""));
        if regex_is_match!(r"^([0-9,]+|[0-9]+([-./][0-9]+){3,}|[0-9]+(:[0-9]+){4,})$", found) {
            figures.free.extend(numbers);
        } else if regex_is_match!(r"(?i)^(n\W|size)|\d ?[x×]|queen", found) {
            figures.sizes.extend(numbers.map(|it| it.parse().unwrap_or(usize::MAX)));
        }
    }
    figures.sizes.dedup();
    figures
}

/// The first kind that fits is taken. No board fits into the few numbers of a date or a time.
static KINDS: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?\
        |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    let kinds = r#"(?xi-u)
          \d+ (?:\.\d+){3,} | \d+ (?:-\d+){3,} | \d+ (?:/\d+){3,} | \d+ (?::\d+){4,}  # a list
        | \d\d? (?:st|nd|rd|th|\.)? [-\ ] MONTH [-\ ,]+ \d{4}                         # 2 Feb 2026
        | \b MONTH \ + \d\d? (?:st|nd|rd|th)? \b ,? (?:\ + \d+ (?::\d\d){1,2} (?:\ [a-z]{3,4})?)? (?:\ \d{4})?
        | \d{4} [-/] \d\d? [-/] \d\d? | \d\d? [-/] \d\d? [-/] \d{2,4}                # a date
        | \d+ (?::\d\d){1,3} (?:\.\d+ | ,\d{3})? (?:[-+]\d\d:?\d\d)? (?:\b|z)        # a time of day
        | [\d.,]{0,20}\d \ ? (?:[mun]|(?u:µ)|milli)? (?:s|secs?|seconds?|min) \b     # a duration
        | \d+ (?:\.\d+){1,2} (?:e[-+]?\d+)? | \d+ e[-+]\d+                           # a decimal
        | \b (?:n ["'\ ]* [:=] | size) ["'\ :=]* \d+                                 # N = 8
        | \d+ \ ? (?:x|(?u:×)) \ ? \d+ | \d+ (?:\ queens|-queen)                     # 8x8, 8 queens
        | \d{1,3} (?:,\d{3})+ \b | \d+                                               # a count"#;
    Regex::new(&kinds.replace("MONTH", month)).expect("the pattern is valid")
});

/// Whether a place in a text lies inside a date or a time that has seconds. A label cannot end there.
pub(super) fn is_inside_time(text: &str, at: usize) -> bool {
    let is_between_digits = text[..at].ends_with(':') && text[at..].starts_with(char::is_numeric);
    let is_time = |found: &str| regex_is_match!(r"^\d+:\d\d:\d\d|^\pL{3}", found);
    is_between_digits
        && KINDS.find_iter(text).any(|it| it.range().contains(&at) && is_time(it.as_str()))
}

/// A text without its digits and spaces, which lines that differ only in their numbers share.
pub(super) fn wording(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit() || c.is_whitespace(), "")
}

/// One letter by itself is no word.
pub(super) fn has_word(text: &str) -> bool {
    regex_is_match!(r"\pL\pL", text)
}

/// Whether a text speaks of solutions in the plural, as a total does and the label of a board does not.
pub(super) fn speaks_of_several(text: &str) -> bool {
    regex_is_match!(r"(?i-u)solutions|solution ?\(s\)|\bsol(n?s|\.)", text)
}
