//! Tells what the numbers in a line of prose are.
//!
//! Programs print dates, times and counts around their boards. A number that is no part of a date, a
//! time or a decimal, and that does not state the size, is **free**. Only free numbers could be the
//! columns of a board in a form that we do not know.

use lazy_regex::{regex, regex_is_match};

#[derive(Default)]
pub(super) struct Figures {
    /// The digits of each free number.
    pub(super) free: Vec<String>,
    /// The sizes that are stated, as in `N = 8`, `size 8`, `8x8` or `8 queens`.
    pub(super) sizes: Vec<usize>,
}

pub(super) fn figures(text: &str) -> Figures {
    // The first kind that fits is taken. No board fits into the three numbers of a date or a time.
    let kinds = regex!(
        r#"(?xi-u)
          \d+ (?:\.\d+){3,} | \d+ (?:-\d+){3,} | \d+ (?:/\d+){3,} | \d+ (?::\d+){4,}  # a list
        | \d{4} [-/] \d\d? [-/] \d\d? | \d\d? [-/] \d\d? [-/] \d{2,4}                # a date
        | \d+ (?::\d\d){1,3} (?:\.\d+ | ,\d{3})? (?:[-+]\d\d:?\d\d)? (?:\b|z)        # a time of day
        | [\d.,]{0,20}\d \ ? (?:[mun]|(?u:µ)|milli)? (?:s|secs?|seconds?|min) \b     # a duration
        | \d+ (?:\.\d+){1,2} (?:e[-+]?\d+)? | \d+ e[-+]\d+                           # a decimal
        | \b (?:n ["'\ ]* [:=] | size) ["'\ :=]* \d+                                 # N = 8
        | \d+ \ ? (?:x|(?u:×)) \ ? \d+ | \d+ (?:\ queens|-queen)                     # 8x8, 8 queens
        | \d{1,3} (?:,\d{3})+ \b | \d+                                               # a count"#
    );
    let mut figures = Figures::default();
    for found in kinds.find_iter(text).map(|it| it.as_str()) {
        let numbers =
            regex!(r"[0-9][0-9,]*").find_iter(found).map(|it| it.as_str().replace(',', ""));
        if regex_is_match!(r"^([0-9,]+|[0-9]+([-./][0-9]+){3,}|[0-9]+(:[0-9]+){4,})$", found) {
            figures.free.extend(numbers);
        } else if regex_is_match!(r"(?i)^[ns]|[x×q]", found) {
            figures.sizes.extend(numbers.map(|it| it.parse().unwrap_or(usize::MAX)));
        }
    }
    figures.sizes.dedup();
    figures
}

/// One letter by itself is no word.
pub(super) fn has_word(text: &str) -> bool {
    regex_is_match!(r"\pL\pL", text)
}
