//! The method `triangles`, which counts an empty torus with the help of all its symmetry.
//!
//! A solution on a torus stays one when it is shifted, turned, mirrored or multiplied, and also when its rows
//! and columns trade places with its diagonals. For N = 29 those are 188,384 **symmetries**. The solutions
//! that they make of each other are a **class**, and it is enough to find one solution of each class.
//!
//! Three queens that do not attack each other are a **triangle**. Triangles that the symmetries make of each
//! other are of one **kind**. Kinds are numbered, and so every solution has a first kind that it holds.
//!
//! ```text
//! for each kind                                                                 kinds.rs
//!   put one triangle of this kind on the torus
//!   find the solutions that hold it, and no triangle of an earlier kind         search.rs
//!     if a solution is the least of its class that holds this triangle          classes.rs
//!       add the size of its class
//! ```
//!
//! A solution holds about ten triangles of each common kind. So the first kind finds nearly all the classes, and
//! the searches of the later kinds end early.
//!
//! Each file imports only from those above it in this table.
//!
//! | file | its job |
//! |---|---|
//! | `torus.rs` | squares, and the symmetries that move them |
//! | `kinds.rs` | sorts the triangles into kinds |
//! | `classes.rs` | says how many solutions one stands for |
//! | `search.rs` | finds the solutions of one kind |
//! | `positions.rs` | offers the method to the rest of the library |

mod classes;
mod kinds;
mod positions;
mod search;
#[cfg(test)]
mod tests;
mod torus;

pub(crate) use positions::{Triangles, suits};
