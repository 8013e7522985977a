//! Pictures of boards and of search trees, as SVG. Each brings its own background, so it shows on
//! any page.

mod sheet;
mod svg;
mod tree;

pub use sheet::Sheet;
pub use tree::Tree;
