//! One record of the input before it is judged, and each place where it may have its position.

use std::cell::OnceCell;

use super::cells::board;
use super::fields::{self, Field, SEPARATORS};
use super::judge::{Judge, is_among};
use super::options::Place::{self, BeforeScores};
use super::spelling;
use crate::error::Error;
use crate::text::words;

/// Without a header, a position has fewer fields than this before it, and cells after them too.
const MOST_BESIDE: usize = 5;

#[derive(Default)]
pub(super) struct Row {
    /// Where it begins, and how many bytes of text have been read with it.
    pub(super) place: (usize, u64),
    pub(super) text: String,
    /// None for a line under no header.
    pub(super) fields: Vec<Field>,
    /// The name of the format, if there are fields.
    pub(super) form: &'static str,
    pub(super) details: Option<String>,
    pub(super) fault: Option<Error>,
    cuts: OnceCell<Vec<Cut>>,
}

/// A place, the text there, and whether the row's looks suggest that this is the position.
pub(super) type Cut = (Place, String, bool);

impl Row {
    pub(super) fn new(form: &'static str, text: &str, fields: Vec<Field>) -> Self {
        let mut row = Self::default();
        (row.form, row.text, row.fields) = (form, text.to_owned(), fields);
        row
    }

    pub(super) fn refused(text: &str, error: Error) -> Self {
        let mut row = Self::new("refused", text, Vec::new());
        row.fault = Some(error);
        row
    }

    /// A field with a value, and the first of these roles that any has.
    pub(super) fn get(&self, roles: &str) -> Option<&Field> {
        let given = || self.fields.iter().filter(|it| !it.value.is_empty());
        words(roles).find_map(|role| given().find(|it| it.role == role))
    }

    /// The field whose name says best that it holds the position.
    pub(super) fn main(&self) -> Option<&Field> {
        let other = || (!self.fields.iter().any(is_sure)).then(|| self.get("perhaps"))?;
        (self.get("moves board").or_else(other)).or(self.get("start"))
    }

    pub(super) fn cuts(&self, judge: &Judge) -> &[Cut] {
        self.cuts.get_or_init(|| match self.form {
            "" => cuts_of_line(&self.text, judge),
            _ => self.cuts_of_fields(judge),
        })
    }

    pub(super) fn at(&self, place: &Place, judge: &Judge) -> Option<&str> {
        Some(&self.cuts(judge).iter().find(|it| it.0 == *place)?.1)
    }

    /// Where named fields disagree, each may be the position. Moves go on from a `fen`, unless they
    /// are the number of its discs. Where no name tells, any field may be it.
    fn cuts_of_fields(&self, judge: &Judge) -> Vec<Cut> {
        let (main, said) = (self.main(), &judge.options.said.place);
        let usual = main.filter(|_| !judge.options.is_picked);
        let mut cuts = Vec::from_iter(usual.map(|it| (said.clone(), it.value.clone(), false)));
        let discs = |fen| Some(words(fen).next()?.matches(char::is_alphabetic).count());
        let sure = self.fields.iter().filter(|it| is_sure(it)).count();
        for (number, field) in (1..).zip(&self.fields) {
            let is_rival = match main {
                None => sure == 0 && is_packed(&field.value, judge),
                Some(it) if field.name == "fen" => it.value.parse().ok() == discs(&field.value),
                Some(_) => sure > 1 && is_sure(field),
            };
            let is_said = |it: &str| it == field.name || it.parse() == Ok(number);
            if matches!(said, Place::Column(it) if is_said(it)) {
                cuts.push((said.clone(), field.value.clone(), false));
            } else if is_rival {
                cuts.push((Place::Column(field.name.clone()), field.value.clone(), true));
            }
        }
        cuts
    }
}

pub(super) fn is_sure(field: &Field) -> bool {
    matches!(field.role, "moves" | "board")
}

/// The separator of a line, and its fields. A board and its side are one.
pub(super) fn split(line: &str, judge: &Judge) -> (char, Vec<String>) {
    let has_steps = !judge.has_columns && line.replace(",-", "").contains('-');
    for separator in SEPARATORS.into_iter().filter(|&it| line.contains(it)) {
        let text = match (separator, spelling::start(line, &*judge.start)) {
            (',' | ' ', _) if line.contains("moves ") => break,
            (',', _) if has_steps && !line.contains('"') => continue,
            (' ', _) if line.starts_with('"') => line,
            (' ', Ok((rest, _))) => &format!("\"{}\"{rest}", &line[..line.len() - rest.len()]),
            _ => line,
        };
        let fields = fields::split(text, separator);
        if fields.len() > 1 {
            return (separator, fields);
        }
    }
    (' ', vec![spelling::alone(line).to_owned()])
}

fn cuts_of_line(line: &str, judge: &Judge) -> Vec<Cut> {
    let ((separator, all), format) = (split(line, judge), judge.options.format);
    let (fields, is_auto, cells) = (before_verdict(&all), format.is_empty(), judge.cells());
    let (first, last, count) = (&fields[0], &fields[fields.len() - 1], fields.len());
    let join = |fields: &[String]| fields.join(&separator.to_string());
    let packed = |field: &String| is_packed(field, judge);
    let (mut cuts, has_verdict) = (Vec::new(), count < all.len() && format != "protocol");
    let mut add = |place, text: &str, is_likely| cuts.push((place, text.to_owned(), is_likely));
    let (whole, column) = (join(fields), |at: usize| Place::Column(at.to_string()));
    if format == "pons" {
        let is_scored = count == 2 && first.len() > 1 && judge.is_score(last);
        add(column(1), words(line).next().unwrap_or_default(), false);
        add(Place::Whole, line, count > 1 && !is_scored);
        return cuts;
    } else if !(is_auto && count > 1 && packed(first) && line.starts_with(['"', '[', '('])) {
        // Otherwise quotes or brackets show where the position ends.
        add(Place::Whole, if has_verdict { &whole } else { line }, false);
    }
    let may_have_ids = is_auto && !(separator == ' ' && judge.is_prose(&whole));
    for (at, field) in all.iter().enumerate() {
        let is_long = (1..count.min(MOST_BESIDE)).contains(&at) && packed(field);
        let is_likely = may_have_ids && is_long && (field.len() > 2 || first.len() < 2);
        if at < MOST_BESIDE && (cells..cells + MOST_BESIDE).contains(&(all.len() - at)) {
            let list = format!("['{}']", all[at..][..cells].join("','"));
            add(column(at + 1), &list, board(&list, "", judge).is_some());
        } else if judge.options.is_picked || (at < MOST_BESIDE && (count < cells || is_likely)) {
            add(column(at + 1), field, is_likely);
        }
    }
    let (before, next) = (&fields[..count - 1], fields.get(1).unwrap_or(first));
    let is_spread = !before.iter().any(packed);
    let per_column = count == judge.grid.columns as usize + 1;
    let is_first = packed(first) || count == 2 || per_column && (is_auto || whole.contains(" -"));
    let is_words = separator != ' ' && judge.is_prose(next) && !next.contains('/');
    let is_remark = judge.is_score(next) || "-".contains(next) || is_words || !is_auto;
    // After a board, `4 4` is only moves.
    let goes_on = first.contains('/') && count > 2 && next.len() == 1 && !"0-".contains(next);
    let is_likely = packed(first) && !goes_on;
    match count {
        // Pons's solver answers the empty board with a blank and a score.
        1 if line.starts_with(' ') && judge.is_score(first) => add(BeforeScores, "startpos", false),
        _ if count == 1 || (has_verdict && is_spread) => add(BeforeScores, &whole, false),
        _ if is_first && is_remark => add(BeforeScores, first, is_auto && is_likely),
        _ if !is_auto => add(BeforeScores, &join(before), false),
        _ if !is_first || spelling::alone(line) == first => add(BeforeScores, line, false),
        _ => {}
    }
    if count > 1 && is_spread && judge.is_score(last) && !first.contains('.') {
        let is_move = judge.holds(last) && !judge.packs() || last.len() < 2 && judge.has_columns;
        add(Place::BeforeLast, &join(before), is_auto && !is_move);
    }
    cuts
}

/// No move can be mistaken for a verdict, so the position ends there, unless moves follow it.
fn before_verdict(fields: &[String]) -> &[String] {
    let name = |field: &str| words(field).next().unwrap_or_default().to_lowercase();
    let is_verdict = |it: &String| it.len() > 2 && is_among(&name(it), "win loss draw unknown");
    let is_moves = |field: &String| field.len() > 3 && spelling::is_digits(field);
    match fields.iter().position(is_verdict) {
        Some(at @ 1..) if !fields[at..].iter().any(is_moves) => &fields[..at],
        _ => fields,
    }
}

/// Whether `field` looks like more than one move: a board, a list, an address or packed columns.
fn is_packed(field: &str, judge: &Judge) -> bool {
    match field.as_bytes() {
        [] | [_] | [b'-' | b'+', ..] | [_, b'-' | b':', _] | b"startpos" | b"1/2-1/2" => false,
        digits if digits.iter().all(u8::is_ascii_digit) => judge.packs(),
        _ if field.contains(['/', '?', '[', '(']) => true,
        _ if !judge.has_columns => field.matches('-').count() > 1,
        // A square, a decimal or a word is one thing.
        [_, b'0'..=b'9'] | [_, b'0'..=b'9', b'0'..=b'9'] => false,
        _ => !judge.is_score(field) && !judge.is_prose(field) && !field.ends_with('.'),
    }
}
