//! `queens random`.

use queens::{Board, Counter, Problem, Result};

use super::list::SolveArgs;
use crate::cli::options::boards::Boards;
use crate::cli::options::{Seed, with_options};
use crate::cli::output::human::plural;
use crate::cli::output::solutions::{BoardFormat, require_room_on_sheet};
use crate::cli::output::streams::CLOSED;
use crate::cli::process::Exit;

#[derive(clap::Args)]
#[command(mut_arg("torus", |torus| torus.hide(true)))]
pub struct Args {
    #[command(flatten)]
    common: SolveArgs,
    /// How many solutions of each board; they are independent, so one may come twice
    #[arg(long, value_name = "K", default_value = "1")]
    limit: usize,
    /// Draw even on a board so crowded that some solutions may be far more likely than others
    #[arg(long)]
    allow_bias: bool,
    #[command(flatten)]
    seed: Seed,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (Boards { boards, source, .. }, mut printer, search) = args.common.open()?;
    if args.common.format == BoardFormat::Svg {
        require_room_on_sheet(boards.len().saturating_mul(args.limit))?;
    }
    let seed = args.seed.given_or_drawn();
    let session = &search.session;
    for board in &boards {
        session.rehearse(|mut counter| args.draw(&mut counter, board, 0, seed, |_| Ok(())))?;
    }
    let mut counter = search.counter().cancel_on(&CLOSED);
    let mut drawn = 0;
    let mut has_met_all = true;
    // Equal boards in one file should not get equal solutions.
    for (index, board) in boards.iter().enumerate() {
        if index > 0 {
            printer.part_lists();
        }
        let seed = seed.wrapping_add(index as u64);
        let print = |columns: Vec<usize>| {
            search.make_way_for_solution();
            drawn += 1;
            printer.print(board, &columns)
        };
        let has_met_one = args.draw(&mut counter, board, args.limit, seed, print)?;
        if !has_met_one {
            args.common.board.explain_attack(board, session.quiet);
            session.warn(format_args!(
                "{}: the sampler could not complete this board, but it can miss rare solutions; `queens solve` settles whether there is one",
                Problem::Solutions(board.clone())
            ));
        }
        has_met_all &= has_met_one;
    }
    if drawn > 0 {
        printer.finish();
    }
    search.summarise(&format!("{} drawn, --seed {seed}", plural(drawn, "solution")), &source);
    Ok(Exit::done_if(has_met_all))
}

impl Args {
    fn draw(
        &self,
        counter: &mut Counter,
        board: &Board,
        count: usize,
        seed: u64,
        each: impl FnMut(Vec<usize>) -> Result<()>,
    ) -> Result<bool> {
        match self.allow_bias {
            true => counter.random_solutions_allowing_bias(board, count, seed, each),
            false => counter.random_solutions(board, count, seed, each).map_err(with_options),
        }
    }
}
