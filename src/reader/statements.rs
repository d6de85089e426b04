//! A row's position under one reading, held to all that the row says of itself.

use super::cells::{board, cell};
use super::fields::Field;
use super::judge::{Judge, Position};
use super::options::{Place, Reading, plain};
use super::row::{Cut, Row, is_sure};
use super::spelling::{alone, is_bare_board, is_digits, start, without_comment};
use crate::error::{Error, Result, quote};
use crate::rules::Side::{self, First, Second};
use crate::{games, rules::notated::Notation, text::words};

const TURNS: &str = "side last began player";

/// A row under a reading, with the judge of the game and the notation that it states.
struct Trial<'a>(&'a Row, &'a Reading, &'a Judge, Option<Notation>);

/// The position, and its text: as given if that reads back, and as refused if there is none.
pub(super) fn read(row: &Row, reading: &Reading, judge: &Judge) -> (String, Result<Position>) {
    let keeps = |notation: Option<_>| notation.is_none_or(|it| it == judge.settings.notation);
    // A short cut for most lines of most files.
    let moves = is_digits(&row.text).then(|| ("moves", None, row.text.clone()));
    let board = || is_bare_board(&row.text).then(|| ("board", Some(row.text.clone()), "".into()));
    let is_pons = judge.options.format == "pons" && !judge.options.is_picked;
    let is_one_word = || is_pons && judge.packs() && !row.text.contains(' ');
    let is_plain = row.form.is_empty() && (*reading == Reading::default() || is_one_word());
    if (is_plain && keeps(judge.options.notation))
        && let Some(Ok(position)) = moves.or_else(board).map(|it| judge.play(it, None))
    {
        return (row.text.clone(), Ok(position));
    }
    let cut = row.at(&reading.place, judge);
    let text = cut.map(|it| alone(without_comment(it)));
    let attempt = || {
        let cause = "is unlike the other rows, or its position is empty (write 'startpos')";
        row.fault.clone().map_or(Ok(()), Err)?;
        let text = text.ok_or_else(|| Error::about(row.text.trim(), cause))?;
        let (other, notation) = (stated_game(row, judge)?, notation(row, reading, judge)?);
        let trial = Trial(row, reading, other.as_ref().unwrap_or(judge), notation);
        let mut position = trial.position(text)?;
        let text = match (position.form, row.form, keeps(notation)) {
            ("moves" | "board", "" | "table", true) => Vec::from_iter(words(text)).join(" "),
            _ => judge.write(&position),
        };
        let is_cut = cut.is_some_and(|it| it != row.text) && judge.options.format != "pons";
        position.form = match (row.form, position.form) {
            ("" | "table", "cells") => "cells",
            ("", _) if is_cut => "scored",
            ("", form) | (form, _) => form,
        };
        Ok((text, Ok(position)))
    };
    let given = text.filter(|_| !row.form.is_empty());
    let given = given.unwrap_or(row.text.trim());
    attempt().unwrap_or_else(|error| (given.chars().take(4096).collect(), Err(error)))
}

/// The readings that `row` allows by its looks, but for those that the options rule out.
pub(super) fn suggestions(row: &Row, judge: &Judge) -> Vec<Reading> {
    let (options, said, mut found) = (&judge.options, &judge.options.said, Vec::new());
    let is_from_zero = options.notation.is_none() && judge.settings.notation == Notation::Zero;
    let edge = char::from(b'0' + (judge.grid.columns % 10) as u8);
    let has_edge = |text: &str| is_from_zero && judge.has_columns && text.contains(edge);
    let (length, blanks) = (row.text.len(), row.text.matches(' ').count());
    let is_moves = blanks == 0 || (length == 2 * blanks + 1 && options.format != "pons");
    let is_moves = is_digits(&row.text) && is_moves && length - blanks < judge.cells();
    if row.form.is_empty() && (is_moves && !has_edge(&row.text) || is_bare_board(&row.text)) {
        return found;
    }
    let other = stated_game(row, judge).ok().flatten();
    let is_open = |it: &&Cut| it.2 && !options.is_picked || it.0 == said.place;
    for (place, text, _) in row.cuts(judge).iter().filter(is_open) {
        let text = row.get("board start").map_or(alone(text), |it| &it.value);
        let cells = board(text, "", other.as_ref().unwrap_or(judge));
        let mut reading = said.clone();
        reading.place = place.clone();
        // A drawing is as it looks, and Kaggle's boards go by rows.
        let has_order = row.form == "grid" || row.fields.iter().any(|it| it.name == "mark");
        let has_order = !said.order.is_empty() || has_order && read(row, &reading, judge).1.is_ok();
        let has_order = has_order || cells.is_none() || !judge.has_columns || text.contains('/');
        let turns = match (row.get(TURNS), &cells) {
            _ if !said.turn.is_empty() => said.turn,
            (Some(_), _) => " zero last first",
            (_, Some((.., [first, second]))) if second > first => " second",
            _ => "",
        };
        let orders = [" rows-up columns columns-down", said.order][usize::from(has_order)];
        for order in orders.split(' ') {
            for turn in turns.split(' ') {
                (reading.order, reading.turn) = (order, turn);
                found.push(reading.clone());
            }
        }
        (reading.turn, reading.notation) = (said.turn, "one");
        found.extend((cells.is_none() && has_edge(text)).then_some(reading));
    }
    found
}

fn unlike(field: &Field, wanted: &str) -> Error {
    let cause = format!("is {}, not {wanted}", quote(&field.value));
    Error::about(&field.name, &cause)
}

fn notation(row: &Row, reading: &Reading, judge: &Judge) -> Result<Option<Notation>> {
    let field = row.get("notation");
    let name = field.map_or(reading.notation.into(), |it| plain(&it.value));
    match (&*name.replace("based", "").replace("indexed", ""), field) {
        ("zero" | "0" | "false", _) => Ok(Some(Notation::Zero)),
        ("one" | "1" | "true", _) => Ok(Some(Notation::One)),
        ("letter", _) => Ok(Some(Notation::Letter)),
        (_, Some(field)) => Err(unlike(field, "zero, one or letter")),
        (_, None) => Ok(judge.options.notation),
    }
}

/// The judge of another game, if `row` names one, or has words such as `8x7` or `Connect Five`.
fn stated_game(row: &Row, judge: &Judge) -> Result<Option<Judge>> {
    if row.fields.is_empty() {
        return Ok(None);
    }
    let (mut name, mut sizes, mut text) = (None, Vec::new(), String::new());
    for field @ Field { role, value, .. } in &row.fields {
        match (*role, value.parse::<f32>()) {
            ("columns" | "rows" | "connect", Ok(size)) => sizes.push((*role, size as u32)),
            ("game", Ok(size)) if field.name != "game" => sizes.push(("size", size as u32)),
            ("game", _) if value == judge.start.description().kind || value.contains('/') => {}
            ("game", _) if value.starts_with('[') => text += &value.replace(", ", "x"),
            ("game", Err(_)) if games::open(value).is_ok() => name = Some(&**value),
            ("game", Err(_)) => text.extend([&value.to_lowercase(), " "]),
            _ => {}
        }
    }
    let spellings = "three=3;four=4;five=5;six=6;×=x; x =x;-= ;connect =connect; in a row=inarow";
    let text = respelled(text, spellings);
    for word in text.split(|it: char| !it.is_alphanumeric()) {
        let (columns, rows) = word.split_once('x').unwrap_or_default();
        // Many put the rows first.
        let size = columns.parse().ok().zip(rows.parse().ok());
        let size = size.filter(|&it| it != (judge.grid.rows, judge.grid.columns));
        sizes.extend(size.map_or(vec![], |it| vec![("columns", it.0), ("rows", it.1)]));
        let run = word.strip_prefix("connect").or(word.strip_suffix("inarow"));
        // In `connect4 9x7 connect 5` the last one counts.
        let run = run.and_then(|run| run.parse().ok());
        sizes.splice(..0, run.map(|run| ("connect", run)));
    }
    let has_run = !judge.has_columns && sizes.iter().any(|size| size.0 == "connect");
    match name.or(has_run.then_some("connect4")) {
        None if sizes.is_empty() => Ok(None),
        name => judge.of(name, &sizes),
    }
}

/// `text` after each of the changes in `old=new;old=new`.
pub(super) fn respelled(text: String, changes: &str) -> String {
    let changes = changes.split(';').filter_map(|it| it.split_once('='));
    changes.fold(text, |text, (old, new)| text.replace(old, new))
}

impl Trial<'_> {
    fn position(&self, text: &str) -> Result<Position> {
        let Self(row, reading, judge, notation) = *self;
        let pieces = |it: &Position| it.game.fen().split(' ').next().map(str::to_owned);
        let shown = |field: &Field| pieces(&self.board(&field.value).ok()?);
        // A field called `start` may also hold a date.
        let is_date = |text: &str| text.contains("/20") && !text.contains(char::is_alphabetic);
        let has_side = |text| start(text, &*judge.start).is_ok_and(|it| it.1.is_some());
        let is_board = |text| has_side(text) || text.contains(['/', '[']) && !is_date(text);
        let is_picked = matches!(reading.place, Place::Column(_));
        let mut position = self.board(text);
        let begun = row.get(if is_picked { "start board" } else { "start" });
        let begun = begun.filter(|it| is_board(&it.value) && it.value != text);
        if let Some(field) = begun.filter(|_| !text.contains('/') && !has_side(text)) {
            // Picked by the user, moves may also be those that led to the board.
            let may_lead = field.role == "board" && *reading == judge.options.said;
            if !may_lead || position.as_ref().ok().and_then(pieces) != shown(field) {
                let fen = self.board(&field.value)?.game.fen();
                position = judge.read(&format!("{fen} moves {text}"), notation);
                position.iter_mut().for_each(|it| it.form = "joined");
            }
        }
        let position = position?;
        for field in (row.fields.iter()).filter(|it| !is_picked && it.value != text) {
            let (value, is_start) = (&*field.value, field.role == "start");
            let is_stated = is_sure(field) || is_start && !is_board(value) && value != "startpos";
            let is_position = || is_board(value) || judge.holds(value);
            if is_stated && is_position() && shown(field) != pieces(&position) {
                return Err(unlike(field, "the position that another field gives"));
            }
        }
        self.with_stated_turn(position)
    }

    /// Reads `text` by the grammar, or else as cells.
    fn board(&self, text: &str) -> Result<Position> {
        let Self(row, reading, judge, notation) = *self;
        if judge.options.format == "pons" && judge.has_columns && reading.place != Place::Whole {
            let moves = text.replace("startpos", "").replace("", " ");
            return judge.play(("moves", None, moves), notation);
        }
        let (rows, columns, said) = (judge.grid.rows, judge.grid.columns, &judge.options.side);
        let misfit = || Error::illegal(format!("the board is not {rows} rows of {columns} cells"));
        let is_list = |it: &Field| it.name == "board" && it.value == text && text.starts_with('[');
        let spelled = (!row.fields.iter().any(is_list)).then(|| judge.read(text, notation));
        let spelled = spelled.unwrap_or_else(|| Err(misfit()));
        let needs_side = text.contains('/') && row.fields.is_empty() && said.is_none();
        let cells = (spelled.is_err() && !needs_side).then(|| board(text, reading.order, judge));
        let Some((board, letters, [first, second])) = cells.flatten() else {
            return spelled;
        };
        let said = said.as_ref().map(|side| Field::new("side", side));
        let stated = self.to_move(row.get(TURNS).or(said.as_ref()), first + second)?;
        let is_second = first > second || (first == second && reading.turn == "second");
        let side = stated.map_or(usize::from(is_second), |side| side as usize);
        let board = Some(format!("{board} {}", letters[side]));
        let mut position = judge.play(("cells", board, String::new()), None)?;
        let lead = [second.wrapping_sub(first), first.wrapping_sub(second)][side];
        let is_counted = position.game.description().counted;
        position.is_odd = is_counted && lead > 1;
        let error = Error::syntax("the board needs its side to move, as in 'H to move'");
        ((is_counted || stated.is_some()).then_some(position)).ok_or(error)
    }

    /// The side to move after `plies`, if the `stated` field tells it.
    fn to_move(&self, stated: Option<&Field>, plies: usize) -> Result<Option<Side>> {
        let (Some(field), Self(_, Reading { turn, .. }, judge, _)) = (stated, self) else {
            return Ok(None);
        };
        let is_said = *turn == judge.options.said.turn;
        let is_count = |count| field.name.contains("turn") && (plies..plies + 2).contains(&count);
        let is_ignored = is_said || field.value.parse().is_ok_and(is_count);
        let named = cell(&respelled(field.value.to_lowercase(), "player=; =")).flatten();
        let side = match (*turn, &*field.value) {
            ("first" | "second", _) if is_ignored => return Ok(None),
            ("zero", "0") => Some(First),
            ("zero", "1") => Some(Second),
            ("last", _) if is_said || field.name == "player" => named.map(|side| !side),
            (turn, _) => named.filter(|_| matches!(turn, "" | "next")),
        };
        let side = side.ok_or_else(|| unlike(field, "one of the two sides"))?;
        let is_other = field.role == "last" || (field.role == "began" && plies % 2 == 1);
        Ok(Some(if is_other { !side } else { side }))
    }

    /// Holds moves or `BOARD SIDE` to a field about the turn. Moves tell by it who began.
    fn with_stated_turn(&self, position: Position) -> Result<Position> {
        // Such a field may hold a person's name.
        let is_side = |it: &&Field| position.form != "cells" && cell(&it.value).is_some();
        let stated = self.0.get(TURNS).filter(is_side);
        let plies = position.moves.len();
        // Beside a board and moves, it may be said of either end.
        let has_board = position.start != "startpos";
        let differs = self.to_move(stated, plies)? == Some(!position.game.side());
        let Some(field) = stated.filter(|_| differs && !(has_board && plies % 2 == 1)) else {
            return Ok(position);
        };
        if has_board || !self.2.has_columns {
            return Err(unlike(field, "the side that the position has"));
        }
        let moves = position.write_moves(Notation::Letter, " ");
        let board = Some(self.2.start.fen().replace(" X", " O"));
        self.2.play(("swapped", board, moves), None)
    }
}
