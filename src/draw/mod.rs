//! Pictures of boards, heat maps and search trees, as SVG. Each brings its own background, so it shows on
//! any page.

mod heat_map;
mod sheet;
mod svg;
mod tree;

pub(crate) use heat_map::heat_map;
pub use sheet::Sheet;
pub use tree::Tree;
