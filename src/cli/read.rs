//! `plyline read`: a line of JSON for each position of a file, unsolved.

use clap::Args;

use super::input::Input;
use super::output::Output;
use super::{Outcome, exit_code};
use crate::error::Result;
use crate::games;
use crate::play::Settings;
use crate::protocol::record;
use crate::reader::{Reader, Record};
use crate::rules::notated::Notation;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The game, like 'connect4 9x5' [default: the one that a position shows, else connect4]
    #[arg(long)]
    game: Option<String>,
    /// Add each position's board, as BOARD SIDE
    #[arg(long)]
    boards: bool,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let (output, mut has_refused) = (Output::new()?, false);
    let mut print = |record: Result<Record>, notation| {
        let mut object = record::write(&record, notation, true);
        match record.map(|record| record.position) {
            Ok(Ok(found)) if arguments.boards => object = object.text("board", &found.game.fen()),
            Ok(Ok(_)) => {}
            _ => has_refused = true,
        }
        output.write(&format!("{object}\n"))
    };
    let printed = match open(arguments) {
        Ok((mut reader, notation)) => reader.try_for_each(|record| print(record, notation)),
        Err(error) => print(Err(error), Notation::Zero),
    };
    exit_code(printed.and_then(|()| output.flush()), has_refused)
}

fn open(arguments: &Arguments) -> Result<(Reader<'static>, Notation)> {
    let game = games::open(arguments.game.as_deref().unwrap_or("connect4"))?;
    let mut options = arguments.input.options("")?;
    options.any_game = arguments.game.is_none();
    let settings = Settings {
        notation: options.notation.unwrap_or(Notation::Zero),
        ..Settings::default()
    };
    let reader = arguments.input.open(&*game, &settings, &options)?;
    Ok((reader, settings.notation))
}
