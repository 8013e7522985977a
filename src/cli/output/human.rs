//! Numbers, times and file names as people read them.

use std::fmt::Display;
use std::path::Path;

pub fn grouped(number: u128) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A time to three digits, in the unit that suits it.
pub fn time(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    let (value, unit) = match seconds {
        ..1.0 => (seconds * 1000.0, "ms"),
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "min"),
        _ if seconds < 2.0 * DAY => (seconds / 3600.0, "hours"),
        _ if seconds < 730.0 * DAY => (seconds / DAY, "days"),
        _ => (seconds / (365.25 * DAY), "years"),
    };
    match value {
        ..1.0 => format!("{value:.2} {unit}"),
        _ => format!("{} {unit}", figure(value)),
    }
}

/// A number to three digits, or with all its digits if it is in the thousands to billions.
pub fn figure(value: f64) -> String {
    match value {
        ..0.001 => "under 0.001".into(),
        ..1.0 => format!("{value:.3}"),
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        ..1e12 => grouped(value.round() as u128),
        _ => format!("{value:.2e}"),
    }
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u128), if count == 1 { "" } else { "s" })
}

pub fn damage(lines: usize) -> String {
    match lines {
        0 => String::new(),
        _ => format!(", leaving out {}", plural(lines, "torn or damaged line")),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Ascending numbers, as `--chunks` and `sbatch --array` take them.
pub fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

/// A text from a file, with the characters blanked that could steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A yes in green or a no in red, if it goes to a terminal that has colours and `NO_COLOR` is not set.
pub fn verdict(is_yes: bool, text: impl Display, is_for_terminal: bool) -> String {
    let has_colours = console::colors_enabled() || console::colors_enabled_stderr();
    let styled = console::style(text).force_styling(is_for_terminal && has_colours);
    if is_yes { styled.green() } else { styled.red() }.to_string()
}

/// A path as one word of a shell command.
pub fn shell_word(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path = if path.starts_with('-') { format!("./{path}").into() } else { path };
    shlex::try_quote(&path).map_or_else(|_| "FILE".into(), String::from)
}
