//! A board drawn in several lines, perhaps with a frame, coordinates and captions.

use super::cells::{cell, unpacked};
use super::fields::Field;
use super::judge::{Judge, is_among};
use super::options::offer;
use super::row::Row;
use super::spelling::without_comment;
use super::statements::respelled;
use crate::error::{Error, Result};

/// Well above a framed 20x20 board.
pub(super) const LARGEST: usize = 64 << 10;
const BARS: [char; 3] = ['|', '│', '║'];

/// The drawing that all of `text` is, unless its lines are rather a position each.
pub(super) fn row(text: &str, judge: &Judge) -> Result<Option<Row>> {
    let may_be = is_among(judge.options.format, " grid") && !judge.options.is_picked;
    let mut lines = Vec::from_iter(text.lines().map(without_comment));
    lines.retain(|line| may_be && text.len() <= LARGEST && !line.trim().is_empty());
    let is_remark = |it: &&str| is_caption(it) || cell(it).flatten().is_some();
    let (captions, drawn): (Vec<&str>, Vec<&str>) = lines.iter().copied().partition(is_remark);
    // Dashes are empty cells only if they share a row with a piece.
    let has_dashes = |it: &&str| it.contains('-') && it.contains(['X', 'x', 'R', 'H']);
    let frame = [" +=[]`-|", " +=[]`"][usize::from(drawn.iter().any(has_dashes))];
    let is_frame = |letter| frame.contains(letter) || ('─'..='╿').contains(&letter);
    let is_drawn = |it: &&&str| it.replace(BARS, "").trim().is_empty() || !it.chars().all(is_frame);
    let mut rows = Vec::from_iter(drawn.iter().filter(is_drawn).map(|line| symbols(line)));
    // `0 1 2` is taken for the names of the columns, though it could be a row.
    rows.retain(|row| row.len() < 3 || !counts(row, 1));
    let (columns, height) = (judge.grid.columns as usize, judge.grid.rows as usize);
    let has_signs = !rows.concat().iter().all(|it| it.contains(char::is_numeric));
    let least = if has_signs { 1 } else { columns };
    for place in [|_| 0, |length| length - 1] as [fn(usize) -> usize; 2] {
        let long = rows.iter().filter(|row| row.len() > least);
        let labels = Vec::from_iter(long.map(|row| row[place(row.len())]));
        if labels.len() == rows.len() && (counts(&labels, 1) || counts(&labels, -1)) {
            (rows.iter_mut()).for_each(|it| _ = it.remove(place(it.len())));
        }
    }
    rows = rows.into_iter().map(unpacked).collect();
    rows.retain(|row| row.len() < 3 || !counts(row, 1));
    // A row as long as a whole board is one.
    let is_row = |row: &Vec<_>| row.len() < judge.cells().max(columns + 1);
    let is_data = text.contains('{') || text.contains(",,,,,,,,");
    let has_cells = rows.iter().flatten().all(|it| cell(it).is_some());
    if rows.len() < 2 || is_data || !has_cells || !rows.iter().all(is_row) {
        return Ok(None);
    }
    let fits = rows.iter().all(|row| row.len() == columns) && rows.len().is_multiple_of(height);
    let is_bare = rows[0].len() > 2 && rows[0].iter().all(|it| cell(it) == Some(None));
    let is_other = rows.len() > 2 && is_bare && rows.iter().all(|row| row.len() == rows[0].len());
    let mut error = Error::syntax("the input can be read in more than one way");
    error.readings = vec![offer("format", "grid"), offer("format", "moves")];
    match lines.iter().all(|line| judge.holds(line)) {
        _ if judge.options.format == "grid" => {}
        true if fits && !has_signs => return Err(error),
        false if fits || has_signs || (is_other && judge.options.any_game) => {}
        _ => return Ok(None),
    }
    let lists = Vec::from_iter(rows.iter().map(|row| format!("[{}]", row.join(","))));
    let mut row = Row::new("grid", text, vec![Field::new("board", &lists.concat())]);
    let has_legend = words(&captions.join(" ")).split(' ').any(is_letter);
    for caption in captions {
        row.fields.push(Field::new("variant", caption));
        row.fields.extend(turn_in(caption, has_legend));
    }
    row.place.0 = 1;
    Ok(Some(row))
}

fn is_caption(line: &str) -> bool {
    let is_cells = |word: &str| word.chars().all(|letter| "xohcryXOHCRY".contains(letter));
    let is_word = |it: &str| it.len() > 2 && !is_cells(it) && !it.to_lowercase().starts_with("abc");
    let mut words = line.split(|letter: char| !letter.is_alphabetic());
    !line.trim_end_matches('.').contains("..") && words.any(is_word)
}

/// The words of a caption, with each way to number a player as `p1` or `p2`.
fn words(caption: &str) -> String {
    let text = caption.to_lowercase().replace(" -1", " 2");
    let text = text.replace(|it: char| !it.is_alphanumeric(), " ");
    let changes = "first player=p1;second player=p2;player 1=p1;player 2=p2;column =column;to =to";
    respelled(Vec::from_iter(text.split_whitespace()).join(" "), changes)
}

/// The field for a caption such as `X to move`, `Player 2's turn` or `Last move: X in column 2`.
/// Where another `has_legend`, player 1 need not be X.
fn turn_in(caption: &str, has_legend: bool) -> Option<Field> {
    let text = words(caption);
    let has = |names| text.split(' ').any(|word| is_among(word, names));
    let is_side = |it: &&str| is_letter(it) || (!has_legend && is_among(it, "p1 p2"));
    let mut sides = Vec::from_iter(text.split(' ').filter(is_side));
    sides.dedup();
    let is_count = text.replace("turn ", "").parse().unwrap_or(0) > 2;
    let tells_turn = has("turn side next current tomove toplay") && !is_count;
    Some(match sides[..] {
        [.., side] if has("fen") => Field::new("side", side),
        [side] if has("last previous moved played") => Field::new("lastplayer", side),
        [side] if has("first began starts started") => Field::new("firstplayer", side),
        [side] if tells_turn || has("move moves plays") => Field::new("side", side),
        // This is refused as no side, unless the caption is one.
        _ if tells_turn || !is_caption(caption) => Field::new("side", caption.trim()),
        _ => return None,
    })
}

/// The game, the turn and the numbering, as far as a table's title states them.
pub(super) fn statements_in(title: &str) -> impl Iterator<Item = Field> {
    let text = format!(" {} ", words(title));
    let from_one = [
        " 1 based ",
        " one based ",
        " from 1 ",
        " columns 1 ",
        " 1 indexed ",
    ];
    let notation = from_one.iter().any(|it| text.contains(it));
    let turn = turn_in(title, false).filter(|it| is_letter(&it.value));
    let game = (!title.trim().is_empty()).then(|| Field::new("game", &title.replace('/', " ")));
    [game, turn, notation.then(|| Field::new("notation", "one"))]
        .into_iter()
        .flatten()
}

fn is_letter(word: &str) -> bool {
    cell(word).flatten().is_some() && !word.contains(char::is_numeric)
}

fn symbols(line: &str) -> Vec<&str> {
    let is_gap = |letter: char| letter.is_whitespace() || ",;[]\"'".contains(letter);
    let (pieces, mut symbols) = (Vec::from_iter(line.trim().split(BARS)), Vec::new());
    for (index, piece) in pieces.iter().enumerate() {
        symbols.extend(piece.split(is_gap).filter(|symbol| !symbol.is_empty()));
        let is_between_bars = index > 0 && index + 1 < pieces.len();
        symbols.extend((is_between_bars && piece.trim().is_empty()).then_some("_"));
    }
    symbols
}

/// Whether `labels` are numbers or letters that go up by `step`.
fn counts(labels: &[&str], step: i32) -> bool {
    let ordinal = |it: &str| it.parse().or(it.parse::<char>().map(|it| it as i16));
    let numbers = Vec::from_iter(labels.iter().map(|it| ordinal(it).map_or(-9, i32::from)));
    numbers.len() > 1 && numbers.windows(2).all(|pair| pair[1] - pair[0] == step)
}
