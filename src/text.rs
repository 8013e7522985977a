//! Text as editors and shells save it.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// By the byte-order mark, or else by the zero half of a first character that is ASCII.
    pub(crate) fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => Encoding::Utf16Little,
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => Encoding::Utf16Big,
            _ => Encoding::Utf8,
        }
    }

    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text, with `\n` for every kind of line end and no byte-order mark. What cannot be decoded
/// becomes U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let mut text: Cow<str> = match Encoding::of(bytes) {
        Encoding::Utf8 => String::from_utf8_lossy(bytes),
        Encoding::Utf16Little => utf16(u16::from_le_bytes),
        Encoding::Utf16Big => utf16(u16::from_be_bytes),
    };
    // Files that were joined have marks in the middle; DOS ends a file with Ctrl-Z.
    for (from, to) in [("\u{FEFF}", ""), ("\r\n", "\n"), ("\r", "\n"), ("\u{1A}", "")] {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    text
}

/// The start of a user's text, quoted so that it is safe to show in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 24;
    let shown: String = text.chars().take(SHOWN).flat_map(char::escape_debug).collect();
    format!("`{shown}{}`", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}
