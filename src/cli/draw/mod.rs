//! Solutions and search trees, as text and as pictures.

mod printer;
mod svg;
mod tree;

pub use printer::{BoardFormat, Printer, SHEET_BOARDS};
pub use tree::Tree;
