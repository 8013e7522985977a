//! The eight symmetries of the board: classes of solutions, and the few that a turn keeps.

mod classes;
mod turns;

pub use classes::is_first_of_class;
pub use turns::Turn;
pub(crate) use turns::TurnPlan;
