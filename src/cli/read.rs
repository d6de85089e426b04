//! `plyline read`: a line of JSON for each position of a file, unsolved.

use std::io;

use clap::Args;

use super::input::Input;
use super::output::Output;
use super::{Outcome, exit_code};
use crate::error::Result;
use crate::games;
use crate::play::Settings;
use crate::protocol::record::{self, Object};
use crate::reader::{Format, Reader};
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
    let mut print = |record: Result<Object>, is_refusal: bool| -> io::Result<()> {
        has_refused |= is_refusal;
        let object = record.unwrap_or_else(|error| Object::default().error(&error));
        output.write(&format!("{object}\n"))
    };
    let printed = match open(arguments) {
        Ok((mut reader, notation)) => reader.try_for_each(|record| {
            let is_sound = record.as_ref().is_ok_and(|record| record.position.is_ok());
            print(
                record.map(|record| record::write(&record, notation, arguments.boards)),
                !is_sound,
            )
        }),
        Err(error) => print(Err(error), true),
    };
    exit_code(printed.and_then(|()| output.flush()), has_refused)
}

fn open(arguments: &Arguments) -> Result<(Reader<'static>, Notation)> {
    let game = games::open(arguments.game.as_deref().unwrap_or("connect4"))?;
    let mut options = arguments.input.options(Format::Auto)?;
    options.any_game = arguments.game.is_none();
    let settings = Settings {
        notation: options.notation.unwrap_or(Notation::Zero),
        ..Settings::default()
    };
    let reader = arguments.input.open(&*game, &settings, &options)?;
    Ok((reader, settings.notation))
}
