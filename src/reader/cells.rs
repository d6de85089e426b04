//! A board as a list of its cells, or as lists of them, in any symbols and any order.

use super::judge::Judge;
use super::names::is_among;
use crate::error::{Error, Result};
use crate::rules::Side::{self, First, Second};
use crate::rules::grid::{Grid, Square};

/// The first of these that a board has is its empty cell.
const BLANKS: &str = ". _ - · ⚪ ⬜ none null nan empty blank 0 b e";
const FIRSTS: &str = "x h r red 🔴 1 p1 player1";
const SECONDS: &str = "o c y yellow 🟡 2 -1 −1 p2 player2";

pub(super) struct Cells {
    cells: Vec<Option<Side>>,
    /// How many lists hold them.
    lists: u32,
    /// The symbol of each side, or nothing if it has no piece.
    pieces: [String; 2],
}

pub(super) fn side_called(name: &str) -> Option<Side> {
    let first = is_among(name, FIRSTS).then_some(First);
    first.or(is_among(name, SECONDS).then_some(Second))
}

pub(super) fn is_symbol(symbol: &str) -> bool {
    let is_sign = symbol.chars().count() == 1 && !symbol.as_bytes()[0].is_ascii_digit();
    is_sign || side_called(symbol).is_some() || is_among(symbol, BLANKS)
}

/// A symbol without its quotes, and `1.0` as `1`.
pub(super) fn bare(symbol: &str) -> &str {
    let symbol = symbol.trim_matches(|it: char| it.is_whitespace() || "\"'".contains(it));
    let is_decimal = symbol.len() > 1 && symbol.contains(['.', '+']);
    match is_decimal.then(|| symbol.parse().ok()).flatten() {
        Some(0.0) => "0",
        Some(1.0) => "1",
        Some(2.0) => "2",
        Some(-1.0) => "-1",
        _ if symbol.is_empty() => ".",
        _ => symbol,
    }
}

/// `symbols`, unless they are one that packs several.
pub(super) fn unpacked(symbols: Vec<&str>) -> Vec<&str> {
    match symbols[..] {
        [packed] if !is_symbol(packed) => packed.split_inclusive(|_| true).collect(),
        _ => symbols,
    }
}

impl Cells {
    /// `text` may also be the `BOARD` of `BOARD SIDE`.
    pub(super) fn parse(text: &str, judge: &Judge) -> Option<Self> {
        let mut text = (text.len() < 16 << 10).then(|| text.to_lowercase())?;
        for run in (1..=20 * usize::from(text.contains('/'))).rev() {
            text = text.replace(&run.to_string(), &".".repeat(run));
        }
        let mut lists: Vec<Vec<&str>> = Vec::new();
        for list in text.split([']', ')', '/', '\n']) {
            let list = list.trim_start_matches([' ', ',', '[', '(']);
            match list.contains([',', ';']) {
                true => lists.push(list.split([',', ';']).map(bare).collect()),
                false => lists.push(unpacked(list.split_whitespace().map(bare).collect())),
            }
            lists.pop_if(|list| list.is_empty());
        }
        if let [rows] = &lists[..]
            && rows.iter().all(|row| !is_symbol(row))
        {
            lists = rows.iter().map(|&row| unpacked(vec![row])).collect();
            (lists.len() == judge.grid.rows as usize).then_some(())?;
        }
        let (symbols, width) = (lists.concat(), lists.first()?.len());
        let is_whole = lists.len() > 1 || width == judge.cells();
        (is_whole && lists.iter().all(|list| list.len() == width)).then_some(())?;
        let mut pieces = Vec::from_iter(std::collections::BTreeSet::from_iter(symbols.clone()));
        pieces.iter().all(|it| is_symbol(it)).then_some(())?;
        // Some write -1 for an empty cell, and 0 and 1 for the players.
        let count = |symbol| symbols.iter().filter(|it| **it == symbol).count();
        let is_minus = count("0").abs_diff(count("1")) < 2 && count("-1") > count("1") + 1;
        let mut blanks = ["-1"]
            .into_iter()
            .filter(|_| is_minus)
            .chain(BLANKS.split(' '));
        let blank = blanks.find(|blank| pieces.contains(blank));
        pieces.retain(|&symbol| Some(symbol) != blank);
        let called = |symbol| side_called(symbol).filter(|_| symbol != "1");
        pieces.sort_by_key(|&symbol| called(symbol).map_or(1, |side| 2 * side as u8));
        let pieces = match pieces[..] {
            [] => ["", ""],
            [one] if side_called(one) == Some(Second) => ["", one],
            [one] => [one, ""],
            [one, two] if called(one).is_none() || called(one) != called(two) => [one, two],
            _ => return None,
        };
        let pieces = pieces.map(str::to_owned);
        Some(Self {
            cells: symbols.iter().map(|it| owner(&pieces, it)).collect(),
            lists: lists.len() as u32,
            pieces,
        })
    }

    pub(super) fn counts(&self) -> [usize; 2] {
        [First, Second].map(|side| self.cells.iter().filter(|it| **it == Some(side)).count())
    }

    pub(super) fn side_called(&self, name: &str) -> Option<Side> {
        owner(&self.pieces, name).or(side_called(name))
    }

    /// Whether the pieces show that the first player need not have begun, or don't say who that is.
    pub(super) fn hide_who_began(&self) -> bool {
        let is_unknown = |piece: &String| !piece.is_empty() && side_called(piece).is_none();
        self.counts()[1] > self.counts()[0] || self.pieces.iter().all(is_unknown)
    }

    /// As `BOARD SIDE`.
    pub(super) fn write(&self, order: &str, side: Side, mut grid: Grid) -> Result<String> {
        let shape = (self.lists, self.cells.len() as u32 / self.lists);
        if self.lists > 1 && !order.starts_with("columns") {
            (grid.rows, grid.columns) = shape;
        } else if self.lists > 1 && shape != (grid.columns, grid.rows) {
            return Err(Error::illegal("the lists are not the board's columns"));
        }
        match self.pieces.each_ref().map(String::as_str) {
            ["x", _] | [_, "o"] => grid.letters = ["X", "O"],
            ["h", _] | [_, "c"] => grid.letters = ["H", "C"],
            _ => {}
        }
        let Grid { columns, rows, .. } = grid;
        let at = |Square { row, column }| match order {
            "rows-up" => (rows - 1 - row) * columns + column,
            "columns" => column * rows + rows - 1 - row,
            "columns-down" => column * rows + row,
            _ => row * columns + column,
        };
        Ok(grid.write(|square| *self.cells.get(at(square) as usize)?, side))
    }
}

fn owner(pieces: &[String; 2], symbol: &str) -> Option<Side> {
    Some([First, Second][pieces.iter().position(|piece| piece == symbol)?])
}
