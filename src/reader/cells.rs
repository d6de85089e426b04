//! A board as a list of its cells.

use super::fields::is_separator;
use crate::error::{Error, Result};
use crate::rules::Side;
use crate::rules::grid::{Grid, Square};

pub(super) struct Cells {
    /// From the top, all of one length.
    pub(super) rows: Vec<Vec<Option<Side>>>,
    /// The letters that the text used for pieces, if it used any.
    pub(super) letters: Option<[&'static str; 2]>,
}

const DISCS: [&str; 2] = ["X", "O"];
pub(super) const CHECKERS: [&str; 2] = ["H", "C"];

/// What a symbol stands for, if it is a cell.
pub(super) fn cell(symbol: &str) -> Option<Option<Side>> {
    let number = symbol.strip_suffix(".0").or(symbol.strip_suffix('.'));
    match number.filter(|number| !number.is_empty()).unwrap_or(symbol) {
        "0" | "." | "_" | "-" | "·" | "" => Some(None),
        "1" | "x" | "X" | "h" | "H" => Some(Some(Side::First)),
        "2" | "-1" | "o" | "O" | "c" | "C" => Some(Some(Side::Second)),
        _ => None,
    }
}

/// The letters of the game that `symbol` is a piece of.
pub(super) fn letters(symbol: &str) -> Option<[&'static str; 2]> {
    let has = |pair: &[&str; 2]| {
        pair.iter()
            .any(|letter| letter.eq_ignore_ascii_case(symbol))
    };
    [DISCS, CHECKERS].into_iter().find(has)
}

/// Reads a symbol for each cell of `grid`, and perhaps a class beside them. With `b` for a blank
/// they go up each column from the left; otherwise along each row from the top.
pub(super) fn read(text: &str, grid: Grid) -> Option<Cells> {
    let (columns, rows) = (grid.columns as usize, grid.rows as usize);
    let count = columns * rows;
    let is_gap = |letter| is_separator(letter) || "\"'[]()".contains(letter);
    let symbols = text.split(is_gap).filter(|symbol| !symbol.is_empty());
    let mut symbols: Vec<&str> = symbols.take(count + 3).collect();
    if let [packed] = symbols[..]
        && packed.len() == count
    {
        symbols = packed.split_inclusive(|_| true).collect();
    }
    let is_word = |symbol: &&str| symbol.len() > 1 && cell(symbol).is_none();
    if symbols.len() > count && !text.starts_with(['[', '(']) {
        if symbols.first().is_some_and(is_word) {
            symbols.remove(0);
        }
        if symbols.len() == count + 1 || symbols.get(count).is_some_and(is_word) {
            symbols.truncate(count);
        }
    }
    if symbols.len() != count || !has_rows_of(text, rows) {
        return None;
    }
    let is_blank = |symbol: &str| symbol.eq_ignore_ascii_case("b");
    let is_by_columns = symbols
        .iter()
        .all(|&symbol| is_blank(symbol) || letters(symbol) == Some(DISCS));
    let at = |row: usize, column: usize| match is_by_columns {
        true => symbols[column * rows + rows - 1 - row],
        false => symbols[row * columns + column],
    };
    let read = |symbol| cell(symbol).or((is_by_columns && is_blank(symbol)).then_some(None));
    let read_row = |row| (0..columns).map(|column| read(at(row, column))).collect();
    Some(Cells {
        rows: (0..rows).map(read_row).collect::<Option<_>>()?,
        letters: symbols.iter().find_map(|symbol| letters(symbol)),
    })
}

/// A list of lists must hold the rows, or a board on its side would pass.
fn has_rows_of(text: &str, rows: usize) -> bool {
    let lists = text.matches(['[', '(']).count();
    lists <= 1 || lists == rows + 1
}

impl Cells {
    /// As `BOARD SIDE`. In Connect Four, no `side` means whoever has fewer discs, else X.
    pub(super) fn write(&self, usual: Grid, side: Option<&str>) -> Result<String> {
        let grid = Grid {
            columns: self.rows.first().map_or(0, Vec::len) as u32,
            rows: self.rows.len() as u32,
            letters: self.letters.unwrap_or(usual.letters),
        };
        let count = |side| {
            self.rows
                .iter()
                .flatten()
                .filter(|&&cell| cell == Some(side))
                .count()
        };
        let side = match side {
            Some(side) => grid.side(side)?,
            None if grid.letters != DISCS => {
                let [first, second] = grid.letters;
                return Err(Error::syntax(format!(
                    "the board needs its side to move; add '{first} to move' or '{second} to move'"
                )));
            }
            None if count(Side::First) > count(Side::Second) => Side::Second,
            None => Side::First,
        };
        let piece_at = |square: Square| self.rows[square.row as usize][square.column as usize];
        Ok(grid.write(piece_at, side))
    }
}
