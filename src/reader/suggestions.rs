//! The readings that a row allows by its looks.

use super::cells::Cells;
use super::judge::Judge;
use super::names::Meaning::{Board, Start};
use super::options::{Format, ORDERS, Place, Reading};
use super::row::Row;
use super::spelling;
use super::statements::{part, read, stated_game, stated_turn};
use crate::rules::notated::Notation;

/// All but the usual one, and none that the options rule out.
pub(super) fn suggestions(row: &Row, judge: &Judge) -> Vec<Reading> {
    let (options, said, mut found) = (&judge.options, &judge.options.said, Vec::new());
    let is_from_zero = options.notation.is_none() && judge.settings.notation == Notation::Zero;
    let edge = char::from(b'0' + (judge.grid.columns % 10) as u8);
    let has_edge = |text: &str| is_from_zero && judge.has_columns && text.contains(edge);
    if row.fault.is_some() || (is_plain(row, judge) && !has_edge(&row.text)) {
        return found;
    }
    let other = stated_game(row, judge).ok().flatten();
    let game = other.as_ref().unwrap_or(judge);
    let is_picked = matches!(said.place, Place::Field(_) | Place::Named(_));
    let places = if is_picked { vec![] } else { row.places(game) };
    for place in places.into_iter().chain([said.place.clone()]) {
        let text = part(row, &place, game).ok().and_then(|it| it.0);
        let text = spelling::alone(text.as_deref().unwrap_or(&row.text));
        let mut texts = row.values(Start).chain(row.values(Board)).chain([text]);
        let cells = texts.find_map(|text| Some((Cells::parse(text, game)?, text.contains('/'))));
        let mut reading = said.clone();
        reading.place = place;
        // A drawing is as it looks, and Kaggle's boards go by rows.
        let has_order = row.form == "grid" || row.place_of("mark").is_some();
        let has_order = !said.order.is_empty() || has_order && read(row, &reading, judge).1.is_ok();
        let is_open = game.has_columns && !has_order && matches!(cells, Some((_, false)));
        let orders = ORDERS[1..].iter().filter(|_| is_open).map(|it| it.0);
        let turns: &[&str] = match stated_turn(row) {
            _ if !said.turn.is_empty() => &[],
            Some((name, _)) if name.text == "player" => &["zero", "last"],
            Some(_) => &["zero", "first"],
            None if cells.as_ref().is_some_and(|it| it.0.hide_who_began()) => &["second"],
            None => &[],
        };
        if cells.is_none() && has_edge(text) {
            found.push(Reading {
                from_one: true,
                ..reading.clone()
            });
        }
        for order in [said.order].into_iter().chain(orders) {
            for &turn in [said.turn].iter().chain(turns) {
                (reading.order, reading.turn) = (order, turn);
                found.extend((reading != *said).then(|| reading.clone()));
            }
        }
    }
    found
}

/// Most lines of most files are like `3344` or `3 3 4 4`, and leave no question.
fn is_plain(row: &Row, judge: &Judge) -> bool {
    let (bytes, is_pons) = (row.text.as_bytes(), judge.options.format == Format::Pons);
    let is_move = |it: &[u8]| matches!(it, [b'0'..=b'9'] | [b'0'..=b'9', b' ']);
    let is_packed = bytes.iter().all(u8::is_ascii_digit) && bytes.len() != judge.cells();
    let is_spread = || bytes.chunks(2).all(is_move) && bytes.len() + 1 < 2 * judge.cells();
    row.names.is_empty() && (is_packed || (is_spread() && !is_pons))
}
