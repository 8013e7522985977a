//! What the command writes. Results go to standard output and nothing else does. Standard error has
//! the progress, the summary and any warning.

pub mod chart;
pub mod files;
pub mod human;
pub mod page;
pub mod progress;
pub mod results;
pub mod solutions;
pub mod streams;
pub mod table;
