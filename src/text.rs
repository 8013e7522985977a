//! Text as editors and shells save it.

use std::borrow::Cow;

use encoding_rs::Encoding;

/// Returns the text, with `\n` for every kind of line end, and the encoding that it had: UTF-8, unless a
/// byte-order mark says otherwise. What cannot be decoded becomes U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let (mut text, encoding, _) = encoding_rs::UTF_8.decode(bytes);
    // Files that were joined have marks in the middle. Python's CSV writer on Windows doubles each
    // carriage return, and DOS ends a file with Ctrl-Z.
    for (from, to) in
        [("\u{FEFF}", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"), ("\u{1A}", "")]
    {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    (text, encoding)
}

/// The start of a user's text, quoted so that it is safe to show in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 24;
    let escaped =
        |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    let shown: String = text.chars().take(SHOWN).map(escaped).collect();
    format!("`{shown}{}`", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}
