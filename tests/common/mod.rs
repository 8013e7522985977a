//! What the tests of the library and of the command share.

// Each test file uses only a part.
#![allow(dead_code)]

pub mod oracle;

pub fn sample(name: &str) -> String {
    format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[cfg(feature = "cli")]
pub mod command;
