//! Reads the checkpoints of ColorSplit, another program that counts by the same chunks. Its lines
//! are `chunk sum milliseconds ok`, and only the file's name tells N.

use std::path::Path;

use crate::methods::MAX_COUNT_SIZE;

/// Returns the chunk and its sum. A torn line lacks its last word.
pub(super) fn parse_line(line: &str) -> Option<(u64, u128)> {
    match line.split_whitespace().take(5).collect::<Vec<_>>()[..] {
        [chunk, sum, time, "ok"] if time.parse::<f64>().is_ok() => {
            Some((chunk.parse().ok()?, sum.parse().ok()?))
        }
        _ => None,
    }
}

/// Finds the number after `n`, `q` or `queens` in a file's name, or else its only number.
pub(super) fn size_in_name(path: &Path) -> Option<usize> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let mut labelled = Vec::new();
    let mut unlabelled = Vec::new();
    let mut rest = &name[..];
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, digits) = rest.split_at(start);
        rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = digits[..digits.len() - rest.len()].parse().unwrap_or(usize::MAX);
        match before
            .trim_end_matches(['_', '-', '='])
            .rsplit(|c: char| !c.is_ascii_alphabetic())
            .next()
        {
            Some("n" | "q" | "queens" | "nqueens") => labelled.push(number),
            Some("" | "colorsplit" | "coloursplit") => unlabelled.push(number),
            _ => {}
        }
    }
    match (&labelled[..], &unlabelled[..]) {
        ([n], _) | ([], [n]) if *n <= MAX_COUNT_SIZE => Some(*n),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_size_in_a_name() {
        let size = |name: &str| size_in_name(Path::new(name));
        for name in [
            "colorsplit_n25.ckpt",
            "n25",
            "n9/Q25.part2.ckpt",
            "queens-25.txt",
            "25.ckpt",
            "N=25 (1).ckpt",
        ] {
            assert_eq!(size(name), Some(25), "{name}");
        }
        for name in [
            "run2.ckpt",
            "part_3.ckpt",
            "n25_n26.ckpt",
            "n250.ckpt",
            "sums.ckpt",
            "2026-12-01.ckpt",
        ] {
            assert_eq!(size(name), None, "{name}");
        }
    }
}
