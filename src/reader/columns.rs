//! Which named field holds the position, in a table's row or a JSON object.

use super::cells;
use super::judge::Judge;
use super::record::Record;
use super::spelling;
use crate::error::{Error, quote};

/// Names that mean a position, the likeliest first.
const POSITIONS: [&str; 12] = [
    "moves",
    "movesequence",
    "movelist",
    "movesplayed",
    "movestring",
    "movehistory",
    "sequence",
    "fen",
    "board",
    "position",
    "actions",
    "history",
];
/// Names that mean one only if no other does.
const PERHAPS_POSITIONS: [&str; 9] = [
    "positions",
    "openings",
    "opening",
    "seq",
    "pos",
    "state",
    "url",
    "game",
    "line",
];
const SIDES: [&str; 4] = ["side", "mark", "tomove", "sidetomove"];
const OTHERS: [&str; 12] = [
    "id", "index", "n", "name", "score", "value", "eval", "result", "verdict", "winner", "plies",
    "start",
];

/// Places among the names.
#[derive(Clone)]
pub(super) struct Columns {
    pub(super) position: usize,
    /// Another that could be the position, with its name.
    rival: Option<(usize, String)>,
    start: Option<usize>,
    side: Option<usize>,
    name: String,
}

/// `Move list` and `move_list` are one name.
pub(super) fn plain(name: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

pub(super) fn is_known(name: &str) -> bool {
    [&POSITIONS[..], &PERHAPS_POSITIONS, &SIDES, &OTHERS]
        .concat()
        .contains(&name)
}

impl Columns {
    pub(super) fn numbered(position: usize) -> Self {
        Self {
            position,
            rival: None,
            start: None,
            side: None,
            name: (position + 1).to_string(),
        }
    }

    /// Among [`plain`] `names`, finds `wanted` or else one of the usual ones.
    pub(super) fn find(names: &[String], wanted: Option<&str>) -> Option<Self> {
        let place = |wanted: &&str| names.iter().position(|name| name == wanted);
        let mut sure = POSITIONS.iter().filter_map(place);
        let (position, rival) = match wanted {
            Some(wanted) => (place(&&*plain(wanted))?, None),
            None => {
                let perhaps = || PERHAPS_POSITIONS.iter().find_map(place);
                (sure.next().or_else(perhaps)?, sure.next())
            }
        };
        Some(Self {
            position,
            rival: rival.map(|place| (place, names[place].clone())),
            start: place(&"start").filter(|&start| start != position),
            side: SIDES.iter().find_map(place),
            name: names[position].clone(),
        })
    }

    pub(super) fn read<'a>(
        &self,
        field: impl Fn(usize) -> Option<&'a str>,
        judge: &Judge,
    ) -> Record {
        let field = |place| field(place).filter(|text| !text.trim().is_empty());
        let Some(text) = field(self.position) else {
            let name = quote(&self.name);
            let cause = format!("the field {name} is empty; the start position is 'startpos'");
            return Record::new("", Err(Error::syntax(cause)));
        };
        let side = self.side.and_then(field);
        let read = |name: &str, text: &str| {
            if name != "board" || !text.starts_with('[') {
                return judge.read_with_side(text, side);
            }
            // A list that is too short must not pass for moves.
            let (columns, rows) = (judge.grid.columns, judge.grid.rows);
            let misfit = || {
                Error::illegal(format!(
                    "the board is not {rows} rows of {columns} cells, each 0, 1 or 2; for another size give --game"
                ))
            };
            let cells = cells::read(text, judge.grid).ok_or_else(misfit);
            judge.respelled(text, cells.and_then(|cells| judge.set_up(&cells, side)))
        };
        // A column of that name may also hold the time at which a game began.
        let is_board = |start: &&str| {
            spelling::start(start, judge.dialect).is_ok_and(|(_, board)| board.is_some())
                && start.ends_with(|side: char| cells::letters(&side.to_string()).is_some())
        };
        let record = match self.start.and_then(field).filter(is_board) {
            Some(start) => {
                judge.respelled(text, judge.read(&format!("{start} moves {text}")).position)
            }
            None => read(&self.name, text),
        };
        let Some((name, Some(text))) = self
            .rival
            .as_ref()
            .map(|(place, name)| (name, field(*place)))
        else {
            return record;
        };
        let (other, option) = (read(name, text), format!("column {name}"));
        if record.position.is_err() && other.position.is_ok() {
            return record.advising(&format!("if the position is in '{name}', give --{option}"));
        }
        let doubt = format!(
            "the position is taken from '{}', but '{name}' holds another",
            self.name
        );
        record.or_else(other, doubt, &option)
    }
}
