//! A board drawn in several lines, perhaps with a frame, coordinates and a caption.

use super::cells::{self, Cells, cell};
use super::judge::Judge;
use super::record::{Form, Record};
use crate::error::{Error, Result};

/// Well above a framed 20x20 board.
pub(super) const LARGEST: usize = 64 << 10;
const BARS: [char; 3] = ['|', '│', '║'];
const TURN_WORDS: [&str; 7] = ["move", "moves", "play", "turn", "side", "next", "fen"];

type Symbols<'a> = Vec<&'a str>;

/// `None` if `text` is no drawing, but perhaps a position on each line.
pub(super) fn read(text: &str, judge: &Judge) -> Option<Record> {
    if text.len() > LARGEST || text.trim_start().starts_with('{') {
        return None;
    }
    let (mut rows, mut side): (Vec<Symbols>, _) = (Vec::new(), None);
    let lines = || text.split(['\n', '\r']).map(super::fields::without_comment);
    // Dashes are empty cells only if they share a row with a piece.
    let has_dash_cells = lines().any(|line| {
        line.contains('-') && line.contains(['x', 'X', 'o', 'O', 'H', 'C']) && !is_caption(line)
    });
    for line in lines() {
        let is_frame = |letter: char| {
            letter.is_whitespace()
                || "+=[]`".contains(letter)
                || ('─'..='╿').contains(&letter)
                || (matches!(letter, '-' | '|') && !has_dash_cells)
        };
        let is_blank_row =
            line.contains(BARS) && line.chars().all(|c| c == ' ' || BARS.contains(&c));
        if let Some(named) = side_named(line) {
            side = Some(named);
        } else if is_blank_row || !(line.chars().all(is_frame) || is_caption(line)) {
            rows.push(symbols(line));
        }
    }
    let is_digits = |row: &Symbols| {
        row.iter()
            .all(|symbol| symbol.contains(|c: char| c.is_ascii_digit()))
    };
    rows.retain(|row| !is_heading(row));
    let is_numeric = rows.iter().all(is_digits);
    let is_too_wide = rows.first()?.len() > judge.grid.columns as usize;
    if !is_numeric || is_too_wide {
        drop_row_labels(&mut rows);
    }
    let mut rows: Vec<Symbols> = rows.into_iter().map(unpacked).collect();
    rows.retain(|row| !is_heading(row));
    if rows.len() < 2 || rows.iter().flatten().any(|symbol| cell(symbol).is_none()) {
        return None;
    }
    // Rows of 0, 1 and 2 might be moves, so they must look the part.
    let fits =
        rows.len() == judge.grid.rows as usize && rows[0].len() == judge.grid.columns as usize;
    let is_plausible = rows[0].len() <= 20
        && rows[0].len() > 2
        && rows[0].iter().all(|symbol| cell(symbol) == Some(None));
    if is_numeric && !fits && !is_plausible && judge.options.format != super::Format::Grid {
        return None;
    }
    let side = side.or(judge.options.side.as_deref());
    let position = cells_of(&rows).and_then(|cells| judge.set_up(&cells, side));
    Some(
        judge
            .respelled(&rows[0].concat(), position)
            .found_in(Form::Grid),
    )
}

fn is_caption(line: &str) -> bool {
    let is_word = |word: &str| {
        word.len() > 2
            && !word.chars().all(|letter| "xohcXOHC".contains(letter))
            && !word.eq_ignore_ascii_case(&"abcdefghijklmnopqrst"[..word.len().min(20)])
    };
    !line.contains("..")
        && line
            .split(|letter: char| !letter.is_alphabetic())
            .any(is_word)
}

/// The side in `X to move`, `turn: O`, or a line of its own.
fn side_named(line: &str) -> Option<&str> {
    let words = || {
        line.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
    };
    let tells_turn = |word: &str| {
        TURN_WORDS
            .iter()
            .any(|turn| turn.eq_ignore_ascii_case(word))
    };
    let side = words().rfind(|word| cells::letters(word).is_some())?;
    (line.trim() == side || words().any(tells_turn)).then_some(side)
}

fn symbols(line: &str) -> Symbols<'_> {
    let is_gap = |letter: char| letter.is_whitespace() || ",;[]\"'".contains(letter);
    let pieces: Vec<&str> = line.trim().split(BARS).collect();
    let mut symbols = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let before = symbols.len();
        symbols.extend(piece.split(is_gap).filter(|symbol| !symbol.is_empty()));
        let is_between_bars = index > 0 && index + 1 < pieces.len();
        if is_between_bars && symbols.len() == before {
            symbols.push("");
        }
    }
    symbols
}

fn unpacked(row: Symbols<'_>) -> Symbols<'_> {
    match row[..] {
        [packed] => packed.split_inclusive(|_| true).collect(),
        _ => row,
    }
}

/// A number as it is, and a letter as its place in the alphabet.
fn ordinal(label: &str) -> Option<i64> {
    let letter = || {
        i64::from_str_radix(label, 36)
            .ok()
            .filter(|_| label.len() == 1)
            .map(|place| place - 10)
    };
    label.parse().ok().or_else(letter)
}

fn counts<'a>(labels: impl Iterator<Item = &'a str>, step: i64) -> bool {
    let numbers: Option<Vec<i64>> = labels.map(ordinal).collect();
    numbers.is_some_and(|numbers| {
        numbers.len() > 1
            && numbers
                .windows(2)
                .all(|pair| pair[1].checked_sub(pair[0]) == Some(step))
    })
}

/// The names of the columns. `0 1 2` is taken for them, though it could be a row.
fn is_heading(row: &Symbols) -> bool {
    row.len() > 2 && counts(row.iter().copied(), 1)
}

fn drop_row_labels(rows: &mut [Symbols]) {
    for place in [|_| 0, |length: usize| length.saturating_sub(1)] as [fn(usize) -> usize; 2] {
        let labels = || {
            rows.iter().map(|row| {
                row.get(place(row.len()))
                    .filter(|_| row.len() > 1)
                    .map_or("", |label| label)
            })
        };
        if counts(labels(), 1) || counts(labels(), -1) {
            for row in rows.iter_mut() {
                row.remove(place(row.len()));
            }
        }
    }
}

fn cells_of(rows: &[Symbols]) -> Result<Cells> {
    let width = rows[0].len();
    if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != width) {
        let (number, length) = (index + 1, row.len());
        return Err(Error::syntax(format!(
            "row {number} of the drawing has {length} cells, and the first has {width}"
        )));
    }
    let has = |wanted: &str| rows.iter().flatten().any(|&symbol| symbol == wanted);
    if has("0") && [".", "_", "-", "·", ""].into_iter().any(has) {
        return Err(Error::syntax(
            "the drawing has both 0 and another sign for an empty cell; write the letter O for a disc",
        ));
    }
    let read_row = |row: &Symbols| row.iter().map(|symbol| cell(symbol).flatten()).collect();
    Ok(Cells {
        rows: rows.iter().map(read_row).collect(),
        letters: rows
            .iter()
            .flatten()
            .find_map(|symbol| cells::letters(symbol)),
    })
}
