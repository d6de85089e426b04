//! A board drawn in several lines, perhaps with a frame, coordinates and captions.

use super::cells::{Cells, bare, is_symbol, side_called, unpacked};
use super::fields::without_comment;
use super::judge::Judge;
use super::names::is_among;
use super::options::Format;
use super::row::Row;
use super::statements::read;
use super::suggestions::suggestions;
use crate::error::{Error, Result};

/// Well above a framed 20x20 board.
pub(super) const LARGEST: u64 = 64 << 10;
pub(super) const LABEL: &str = "it is one drawn board";
const BARS: [char; 3] = ['|', '│', '║'];

type Symbols<'a> = Vec<&'a str>;

/// The drawing that all of `text` is, unless its lines are rather a position each.
pub(super) fn row(text: &str, judge: &Judge) -> Result<Option<Row>> {
    let lines = text.lines().map(without_comment);
    let lines: Vec<&str> = lines.filter(|line| !line.trim().is_empty()).collect();
    // Dashes are empty cells only if they share a row with a piece.
    let has_dash_cells = lines.iter().any(|line| {
        line.contains('-') && line.contains(|it| "xXoOHCRY".contains(it)) && !is_caption(line)
    });
    let is_frame = |letter: char| {
        (letter.is_whitespace() || "+=[]`".contains(letter) || ('─'..='╿').contains(&letter))
            || (matches!(letter, '-' | '|') && !has_dash_cells)
    };
    let is_blank_row = |it: &str| it.contains(BARS) && it.replace(BARS, "").trim().is_empty();
    let is_side = |line: &str| side_called(&line.trim().to_lowercase()).is_some();
    let (captions, drawn): (Vec<&str>, Vec<&str>) =
        lines.iter().partition(|it| is_caption(it) || is_side(it));
    let drawn = drawn
        .iter()
        .filter(|it| is_blank_row(it) || !it.chars().all(is_frame));
    let mut rows: Vec<Symbols> = drawn.map(|line| symbols(line)).collect();
    rows.retain(|row| !is_heading(row));
    let is_number = |symbol: &&str| symbol.contains(|it: char| it.is_ascii_digit());
    let (columns, height) = (judge.grid.columns as usize, judge.grid.rows as usize);
    if !rows.iter().flatten().all(is_number) || rows.iter().all(|row| row.len() > columns) {
        drop_row_labels(&mut rows);
    }
    rows = rows.into_iter().map(unpacked).collect();
    rows.retain(|row| !is_heading(row));
    let is_cell = |cell: &&str| is_symbol(&bare(cell).to_lowercase());
    // A row as long as a whole board is one.
    let is_row =
        |row: &Symbols| row.iter().all(is_cell) && row.len() < judge.cells().max(columns + 1);
    if rows.len() < 2 || !rows.iter().all(is_row) {
        return Ok(None);
    }

    let lists: Vec<_> = rows.iter().map(|row| row.join(",")).collect();
    let mut fields = vec![
        ("board", format!("[{}]", lists.join("]["))),
        ("variant", captions.join("\n")),
    ];
    let legend = words_of(&captions.join(" "));
    let has_legend = legend.split(' ').any(is_letter);
    let is_said = !judge.options.said.turn.is_empty() || judge.options.side.is_some();
    let turns = captions.iter().filter_map(|it| turn_in(it, has_legend));
    let turns: Result<Vec<_>> = turns.filter(|it| it.is_ok() || !is_said).collect();
    let ragged = rows.iter().position(|row| row.len() != rows[0].len());
    let fault = ragged.map(|at| {
        let (number, length, width) = (at + 1, rows[at].len(), rows[0].len());
        let cause = format!("has {length} cells, and the first has {width}");
        Error::syntax(format!("row {number} of the drawing {cause}"))
    });
    let fault = fault.or(turns.map(|turns| fields.extend(turns)).err());
    let fits = rows[0].len() == columns && rows.len().is_multiple_of(height);
    let is_drawn = Cells::parse(&fields[0].1, judge).is_some() || ragged.is_some();
    let mut row = Row::new(rows[0].concat(), fault).with("grid", fields);
    row.line = 1;

    let holds = |row: &Row| {
        let mut readings = suggestions(row, judge);
        readings.push(judge.options.said.clone());
        readings.iter().any(|it| read(row, it, judge).1.is_ok())
    };
    let is_empty = |row: &Symbols| row.iter().all(|cell| is_among(bare(cell), ". _ - · 0 ⚪"));
    let has_empty_row = rows.iter().any(|row| row.len() > 2 && is_empty(row));
    let has_signs = rows
        .iter()
        .flatten()
        .any(|cell| is_among(cell, ". _ · X O H C"));
    if judge.options.format == Format::Grid {
        return Ok(Some(row));
    } else if !lines.iter().all(|line| judge.holds(line)) {
        let is_sure = (fits && has_empty_row) || (has_signs && is_drawn);
        let may_be = fits || (has_empty_row && rows.len() > 2);
        return Ok((is_sure || (may_be && holds(&row))).then_some(row));
    } else if !fits || !holds(&row) {
        return Ok(None);
    }
    let error = Error::syntax("the input can be read in more than one way");
    let error = error.offering("--format grid", LABEL);
    Err(error.offering("--format moves", "each line is a position"))
}

fn is_caption(line: &str) -> bool {
    let is_word = |word: &str| {
        word.len() > 2
            && !word.chars().all(|letter| "xohcryXOHCRY".contains(letter))
            && !word.eq_ignore_ascii_case(&"abcdefghijklmnopqrst"[..word.len().min(20)])
    };
    let mut words = line.split(|letter: char| !letter.is_alphabetic());
    !line.trim_end_matches('.').contains("..") && words.any(is_word)
}

/// The words of a caption, with each way to number a player as `p1` or `p2`.
fn words_of(caption: &str) -> String {
    let text = caption.to_lowercase().replace(" -1", " 2");
    let words = text.split(|it: char| it.is_ascii_punctuation() || it.is_whitespace());
    let text = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let spellings = "first player=p1,second player=p2,player 1=p1,player 2=p2,column =column";
    let spellings = spellings.split(',').filter_map(|it| it.split_once('='));
    spellings.fold(text, |text, (old, new)| text.replace(old, new))
}

/// The field for a caption such as `X to move`, `Player 2's turn` or `Last move: X in column 2`.
/// Where another `has_legend`, player 1 need not be X.
fn turn_in(caption: &str, has_legend: bool) -> Option<Result<(&'static str, String)>> {
    let text = words_of(caption);
    let words: Vec<&str> = text.split(' ').collect();
    let has = |names| words.iter().any(|word| is_among(word, names));
    let mut sides: Vec<&str> = words.iter().copied().filter(|it| is_letter(it)).collect();
    if sides.is_empty() && !has_legend {
        sides.extend(words.iter().filter(|it| is_among(it, "p1 p2")));
    }
    sides.dedup();
    let (name, side) = match (&words[..], &sides[..]) {
        ([side], _) if !is_caption(caption) => ("side", side),
        (["fen", .., side], _) => ("side", side),
        (_, [side]) if has("last previous moved played dropped placed") => ("lastplayer", side),
        (_, [side]) if has("first began starts started") => ("firstplayer", side),
        (_, [side]) if has("move moves play plays turn side next current") => ("side", side),
        (["turn", number], _) if number.parse().is_ok_and(|it: u32| it > 2) => return None,
        _ if has("turn side next current")
            || text.contains(" to move")
            || text.contains(" to play") =>
        {
            let cause = "does not say who is to move; write it like 'X to move'";
            return Some(Err(Error::about(caption.trim(), cause)));
        }
        _ => return None,
    };
    Some(Ok((name, side.to_string())))
}

fn is_letter(word: &str) -> bool {
    side_called(word).is_some() && !word.contains(char::is_numeric)
}

fn symbols(line: &str) -> Symbols<'_> {
    let is_gap = |letter: char| letter.is_whitespace() || ",;[]\"'".contains(letter);
    let (pieces, mut symbols): (Vec<&str>, Symbols) = (line.trim().split(BARS).collect(), vec![]);
    for (index, piece) in pieces.iter().enumerate() {
        let before = symbols.len();
        symbols.extend(piece.split(is_gap).filter(|symbol| !symbol.is_empty()));
        let is_between_bars = index > 0 && index + 1 < pieces.len();
        symbols.extend((is_between_bars && symbols.len() == before).then_some("."));
    }
    symbols
}

/// Whether `labels` are numbers or letters that go up by `step`.
fn counts<'a>(labels: impl Iterator<Item = &'a str>, step: i32) -> bool {
    let ordinal = |it: &str| {
        it.parse::<u8>()
            .ok()
            .or(it.bytes().next().filter(|_| it.len() == 1))
    };
    let numbers: Vec<_> = labels.map(|it| ordinal(it).map_or(-9, i32::from)).collect();
    numbers.len() > 1 && numbers.windows(2).all(|pair| pair[1] - pair[0] == step)
}

/// The names of the columns. `0 1 2` is taken for them, though it could be a row.
fn is_heading(row: &Symbols) -> bool {
    row.len() > 2 && counts(row.iter().copied(), 1)
}

fn drop_row_labels(rows: &mut [Symbols]) {
    for place in [|_| 0, |length| length - 1] as [fn(usize) -> usize; 2] {
        let labels = || rows.iter().map(|row| row[place(row.len())]);
        if rows.iter().all(|row| row.len() > 1) && (counts(labels(), 1) || counts(labels(), -1)) {
            rows.iter_mut()
                .for_each(|row| _ = row.remove(place(row.len())));
        }
    }
}
