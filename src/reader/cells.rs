//! A board as a list of its cells, or as lists of them, in any of the usual symbols and any order.

use super::judge::Judge;
use super::spelling::is_digits;
use crate::rules::Side::{self, First, Second};
use crate::rules::grid::Square;

/// A `BOARD`, and each side's letter and count of pieces.
type Board = (String, [&'static str; 2], [usize; 2]);

fn bare(symbol: &str) -> &str {
    symbol.trim_matches([' ', '\n', '"', '\''])
}

/// What `symbol` stands for, if it is a cell. It may be in quotes, and `1.0` is `1`.
pub(super) fn cell(symbol: &str) -> Option<Option<Side>> {
    let symbol = bare(symbol);
    match (symbol.parse::<f32>(), &*symbol.to_lowercase()) {
        _ if symbol.len() > 1 && is_digits(symbol) => None,
        (Ok(0.0), _) | (_, "" | "." | "_" | "-" | "·" | "b" | "null" | "none") => Some(None),
        (Ok(1.0), _) | (_, "x" | "h" | "r" | "red" | "p1") => Some(Some(First)),
        (Ok(2.0 | -1.0), _) | (_, "o" | "c" | "y" | "yellow" | "p2" | "−1") => Some(Some(Second)),
        _ => None,
    }
}

/// `symbols`, unless they are one that packs several.
pub(super) fn unpacked(symbols: Vec<&str>) -> Vec<&str> {
    match symbols[..] {
        [packed] if cell(packed).is_none() => packed.split_inclusive(|_| true).collect(),
        _ => symbols,
    }
}

/// The board in `text`, which may be a `BOARD` itself, if the cells can run in this `order`.
pub(super) fn board(text: &str, order: &str, judge: &Judge) -> Option<Board> {
    let mut text = (text.len() < 16 << 10).then(|| text.to_lowercase())?;
    for run in (1..=20 * usize::from(text.contains('/'))).rev() {
        text = text.replace(&run.to_string(), &".".repeat(run));
    }
    let mut lists = Vec::from_iter(text.split([']', ')', '/']).map(symbols));
    lists.retain(|list| !list.is_empty());
    let (symbols, width, mut grid) = (lists.concat(), lists.first()?.len(), judge.grid);
    let cells: Vec<_> = symbols.iter().map(|it| cell(it)).collect::<Option<_>>()?;
    let counts = [First, Second].map(|side| cells.iter().filter(|it| **it == Some(side)).count());
    let has = |letters: [&str; 2]| symbols.iter().any(|it| letters.contains(it));
    // With two symbols for one thing, or mostly -1, the symbols don't mean what they usually do.
    let key = |at: usize| symbols[at].parse::<f32>().map_err(|_| symbols[at]);
    let first = |at: usize| cells.iter().position(|&it| it == cells[at]).map(key);
    let is_mixed = (0..cells.len()).any(|at| first(at) != Some(key(at)));
    let is_minus = has(["-1", "-1.0"]) && 2 * counts[1] > cells.len() + 1;
    let order = if text.contains('/') { "" } else { order };
    let is_upright = lists.len() > 1 && !order.starts_with("columns");
    let fits = cells.len() == judge.cells() && (lists.len() == 1 || width == grid.rows as usize);
    if is_mixed || is_minus || lists.iter().any(|it| it.len() != width) || !(fits || is_upright) {
        return None;
    } else if is_upright {
        (grid.rows, grid.columns) = (lists.len() as u32, width as u32);
    }
    let games = [(["x", "o"], ["X", "O"]), (["h", "c"], ["H", "C"])];
    grid.letters = (games.iter().find(|it| has(it.0))).map_or(grid.letters, |it| it.1);
    let at = |Square { row, column }| match order {
        "rows-up" => (grid.rows - 1 - row) * grid.columns + column,
        "columns" => column * grid.rows + grid.rows - 1 - row,
        "columns-down" => column * grid.rows + row,
        _ => row * grid.columns + column,
    };
    let fen = grid.write(|square| cells[at(square) as usize], First);
    Some((fen.split(' ').next()?.to_owned(), grid.letters, counts))
}

fn symbols(list: &str) -> Vec<&str> {
    let list = list.trim_start_matches([' ', '\n', ',', '[', '(']);
    match list.contains([',', ';']) {
        true => list.split([',', ';']).map(bare).collect(),
        false => unpacked(list.split_whitespace().collect()),
    }
}
