//! `queens trace`.

use queens::{Board, Result, Square, Step, Tree};

use crate::cli::options::boards::{BoardOptions, Boards};
use crate::cli::options::{Quiet, values};
use crate::cli::output::human::{grouped, plural};
use crate::cli::output::streams::{note, print};
use crate::cli::process::{Exit, refuse};

/// Cairo, which many viewers draw with, refuses a larger picture.
const MOST_PIXELS: usize = 32_767;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum TraceFormat {
    /// Every step, a line each
    Text,
    /// The tree, for Graphviz
    Dot,
    /// The tree, as a picture
    Svg,
}

#[derive(clap::Args)]
#[command(mut_arg("torus", |torus| torus.hide(true)))]
pub struct Args {
    /// The size of the board; the tree may have up to 2500 nodes, as that of 8 does
    #[arg(value_name = "N", value_parser = values::board_size, allow_negative_numbers = true)]
    n: Option<usize>,
    #[command(flatten)]
    board: BoardOptions,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    format: TraceFormat,
    #[command(flatten)]
    quiet: Quiet,
}

pub fn run(args: &Args) -> Result<Exit> {
    let Boards { boards, source, .. } = args.board.boards(args.n)?;
    let first = args.board.first_number();
    if args.format == TraceFormat::Svg && boards.len() > 1 {
        return refuse("a picture shows the tree of one board, and this file has several");
    }
    for (index, board) in boards.iter().enumerate() {
        let steps = if args.first { board.trace_to_first() } else { board.trace() }?;
        let tree = Tree::new(board, &steps, first);
        print(if index > 0 { "\n" } else { "" });
        print(match args.format {
            TraceFormat::Text => tell(board, &steps, first),
            TraceFormat::Dot => tree.dot(),
            TraceFormat::Svg => tree.svg(),
        });
        if args.format == TraceFormat::Svg && tree.svg_height() > MOST_PIXELS {
            note(format_args!(
                "warning: the picture is {} pixels tall, which many viewers refuse; to cut it down, \
                 add --first, or give a queen or two, as with --queens 1:1",
                grouped(tree.svg_height() as u128)
            ));
        }
        let solutions = steps.iter().filter(|&&step| step == Step::Solution).count();
        args.quiet.say(format_args!(
            "{}, {}{source}",
            plural(tree.nodes(), "node"),
            plural(solutions, "solution")
        ));
    }
    Ok(Exit::Done)
}

/// Squares are `row:column`, and each line is indented by its row.
fn tell(board: &Board, steps: &[Step], first: usize) -> String {
    let mut text = String::new();
    let mut columns = Vec::new();
    let name = |square: Square| square.numbered_from(first);
    for &step in steps {
        let (row, line) = match step {
            Step::Place(square) => {
                columns.push((square.column + first).to_string());
                let given = if board.queens().contains(&square) { " (given)" } else { "" };
                (square.row, format!("place {}{given}", name(square)))
            }
            Step::Attacked(square, queen) => {
                (square.row, format!("{} is attacked by {}", name(square), name(queen)))
            }
            Step::Blocked(square) => (square.row, format!("{} is blocked", name(square))),
            Step::Solution => (columns.len(), format!("solution {}", columns.join(" "))),
            Step::BackUp(square) => {
                columns.pop();
                (square.row, format!("back up from {}", name(square)))
            }
        };
        text += &format!("{}{line}\n", "  ".repeat(row));
    }
    text
}
