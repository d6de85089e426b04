//! Lines as rows, under a header or none. A JSON value or a quoted field may take several.

use std::collections::VecDeque;

use super::fields::{Field, SEPARATORS, split};
use super::judge::{Judge, is_among};
use super::lines::{LONGEST, Lines};
use super::options::Place;
use super::row::{self, Row, is_sure};
use super::spelling::{is_bare_board, is_digits, is_separator, without_comment};
use super::{drawing, drawing::LARGEST, json};
use crate::error::{Error, Result};

/// A header is looked for under this many other lines.
const MOST_TITLES: usize = 20;
/// How files that are no text begin once they are decoded as if they were, and what to do then.
const BINARY: [(&str, &str); 4] = [
    ("?NUMPY", "a NumPy file; write it with numpy.savetxt"),
    ("PK\x03 ??\x11 \x1f?", "a workbook or archive; use CSV"),
    ("?PNG ???? GIF8 RIFF %PDF", "a picture; type its moves"),
    ("\0", "no UTF-8 text, and has no byte order mark"),
];

#[derive(Default)]
pub(super) struct Rows {
    pub(super) ready: VecDeque<Row>,
    table: Option<Table>,
    /// What the titles above the header say of every row.
    captions: Vec<Field>,
    /// The names that ARFF has declared so far.
    attributes: String,
    /// Whether a row has held a position, how many came before it, and how many above a header.
    has_begun: bool,
    count: usize,
    pub(super) titles: usize,
    /// All lines so far, while they could be one drawing.
    pub(super) text: String,
}

impl Rows {
    /// The next row; `None` at the end, or where the next line is late and it may not `wait`.
    pub(super) fn next(&mut self, from: &mut Lines, by: &Judge, wait: bool) -> Result<Option<Row>> {
        while self.ready.is_empty() && (wait || from.has_arrived()) {
            let Some(text) = from.next()? else { break };
            let place = from.place;
            let at_line = |error: Error| error.at(format_args!("line {}", place.0));
            let rows = self.rows_at(text, from, by).map_err(at_line)?;
            self.ready.extend(rows);
            self.ready.iter_mut().for_each(|row| row.place = place);
        }
        if let Some(row) = self.ready.front().filter(|_| !self.has_begun) {
            let (_, fields) = row::split(if row.form.is_empty() { &row.text } else { "" }, by);
            let is_title = by.is_prose(&fields[0]) || !fields.iter().any(|it| by.holds(it));
            self.has_begun = !is_title || !row.form.is_empty() || self.count == MOST_TITLES;
            self.count += usize::from(!self.has_begun);
        }
        Ok(self.ready.pop_front())
    }

    /// The rows that begin with the line `text`.
    fn rows_at(&mut self, mut text: String, lines: &mut Lines, judge: &Judge) -> Result<Vec<Row>> {
        let format = judge.options.format;
        let looks_ahead = !matches!(format, "pons" | "protocol");
        let is_far = self.text.len() > LARGEST && self.table.is_none();
        if is_far && text.len() < LARGEST && (is_digits(&text) || is_bare_board(&text)) {
            return Ok(vec![Row::new("", &text, vec![])]);
        } else if lines.place.0 == 1 && looks_ahead {
            refuse_binary(&text)?;
        }
        let content = without_comment(&text).trim();
        let is_empty = match &self.table {
            Some(table) => table.is_comment(&text) || is_empty_row(&text),
            None if looks_ahead => is_empty_row(content),
            // To Pons's solver an empty line is the empty board.
            None => content.is_empty() && (format != "pons" || text.contains('#')),
        };
        // A column of row numbers is often headed `#`.
        let may_head = matches!(format, "" | "scored") && (!is_empty || text.starts_with("#,"));
        let is_nested = |rest: &str| rest.is_empty() || rest.trim_start().starts_with(['{', '[']);
        let is_list = content.strip_prefix('[').is_some_and(is_nested);
        let is_json = looks_ahead && (is_list || content.starts_with('{'));
        let mut fields = self.table.iter().flat_map(|it| text.split(it.separator));
        let has_quotes = fields.any(|field| field.trim_start().starts_with('"'));
        if text.len() > LONGEST {
            let error = Error::range("the line is longer than 1 MiB");
            return Ok(vec![Row::refused(&text, error)]);
        } else if is_json || (has_quotes && !is_empty) {
            complete(&mut text, lines, is_json)?;
        }
        if self.text.len() <= LARGEST {
            self.text.extend([&text, "\n"]);
        }
        let is_header = may_head && !is_json && self.takes_header(&text, judge);
        Ok(match (&self.table, json::address(&text)) {
            _ if is_json && text.contains('{') => json::rows(&text, judge),
            (_, Some(row)) => vec![row],
            _ if is_header || is_empty => vec![],
            (Some(table), _) => vec![table.row(&text, &self.captions)],
            (None, _) => vec![Row::new("", without_comment(&text), vec![])],
        })
    }

    /// ARFF has a line for each name, and remarks after `%`.
    fn takes_header(&mut self, line: &str, judge: &Judge) -> bool {
        let (mut words, is_arff) = (line.split_whitespace(), line.starts_with(['@', '%']));
        let is_data = line.starts_with(char::is_numeric) || line.chars().nth(1) == Some(',');
        let line = match &*words.next().unwrap_or_default().to_lowercase() {
            "@attribute" if self.attributes.len() < LARGEST => {
                self.attributes.extend([words.next().unwrap_or("?"), ","]);
                return true;
            }
            "@data" => &std::mem::take(&mut self.attributes),
            _ if is_arff || self.table.as_ref().is_some_and(|it| it.header == line) => return true,
            _ if line.len() > LARGEST || (self.has_begun && is_data) => return false,
            _ => line,
        };
        let table = Table::headed_by(line, judge, !self.has_begun);
        self.titles = table.as_ref().map_or(self.titles, |_| self.count);
        if table.is_some() && !is_arff && !self.has_begun {
            let titles = self.text.lines().rev().skip(1).map(without_comment);
            self.captions = titles.flat_map(drawing::statements_in).collect();
        }
        table.map(|table| self.table = Some(table)).is_some() || is_arff
    }
}

fn refuse_binary(line: &str) -> Result<()> {
    let signs = line.replace('\u{fffd}', "?");
    let is_of = |sign: &str| signs.starts_with(sign) || (sign == "\0" && line.contains(sign));
    let has_arrays = line.starts_with("PK") && line.contains(".npy");
    let fits = |(signs, _): &&(&str, _)| has_arrays || signs.split(' ').any(is_of);
    let refusal = |(_, kind): &(_, _)| Err(Error::syntax(format!("the input is {kind}")));
    BINARY.iter().find(fits).map_or(Ok(()), refusal)
}

/// Whether `line` is a spreadsheet's empty row or its `sep=;`, or Markdown's rule or fence.
fn is_empty_row(line: &str) -> bool {
    let is_rule = line.contains("---");
    let is_gap = |it| is_separator(it) || "\"|".contains(it) || (is_rule && "-+:".contains(it));
    line.chars().all(is_gap) || line.starts_with("```") || line.starts_with("sep=")
}

/// Adds lines to `text` until its JSON, or else its quoted field, is closed.
fn complete(text: &mut String, lines: &mut Lines, is_json: bool) -> Result<()> {
    let (mut depth, mut is_quoted, mut is_escaped, mut done) = (0, false, false, 0);
    let is_one_of_many = text.trim_start().starts_with('{') && text.trim().len() > 1;
    loop {
        for byte in text[done..].bytes() {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = is_quoted && is_json,
                b'"' => is_quoted = !is_quoted,
                b'[' | b'{' if !is_quoted => depth += 1,
                b']' | b'}' if !is_quoted => depth -= 1,
                _ => {}
            }
        }
        // A line of JSON may be cut short, with the next record after it.
        let is_cut = is_quoted || (is_one_of_many && lines.ahead().starts_with('{'));
        let is_open = (is_json && depth > 0 && !is_cut) || (!is_json && is_quoted);
        done = text.len();
        match is_open.then(|| lines.next()).transpose()?.flatten() {
            Some(line) if done + line.len() <= LONGEST => text.extend(["\n", line.trim()]),
            Some(_) => return Err(Error::range("the record is longer than 1 MiB")),
            None if is_open && !is_json => return Err(Error::syntax("a quote is never closed")),
            None => return Ok(()),
        }
    }
}

struct Table {
    header: String,
    /// One that no text has if there is one column, so that moves may hold any separator.
    separator: char,
    names: Vec<Field>,
    /// The fields that hold a cell or a move each, in the order of their names.
    run: Vec<usize>,
}

impl Table {
    /// Below the top, only the header of a file that was joined on. A bad row must not pass for one.
    fn headed_by(line: &str, judge: &Judge, at_top: bool) -> Option<Self> {
        let separators = SEPARATORS.into_iter().filter(|&it| line.contains(it));
        let is_wanted = |it: &Field| judge.options.said.place == Place::Column(it.name.clone());
        separators.chain(['\x1f']).find_map(|separator| {
            let (texts, header) = (split(line, separator), line.to_owned());
            let names = Vec::from_iter(texts.iter().map(|it| Field::new(it, "")));
            let count = |of: fn(&&Field) -> bool| names.iter().filter(of).count();
            let wanted = names.iter().filter(|it| is_wanted(it)).count();
            let sure = count(|it| is_sure(it)) + wanted;
            let known = count(|it| !it.role.is_empty()) + wanted;
            let positions = sure + count(|it| is_among(it.role, "perhaps start"));
            let run = run_among(&texts, &names, judge).filter(|_| at_top);
            // A row may hold a name too, as `3344,opening` does.
            let is_number = |it: &String| it.starts_with(char::is_numeric) && it.len() > 1;
            let is_position = |it: &String| it.contains(['/', '[']) || judge.holds(it);
            let is_row = texts.iter().any(is_number) || sure == 0 && texts.iter().any(is_position);
            let is_unknown = judge.options.format.is_empty() && judge.is_prose(line);
            let is_header = match separator {
                _ if run.is_some() || is_row => run.is_some(),
                '\x1f' => positions > 0,
                // A title such as `Opening moves` is no header of two columns.
                ' ' => known == names.len() && (1..known).contains(&positions),
                _ => names.len() > 1 && (sure > 0 || at_top && (positions > 0 || is_unknown)),
            };
            // On the widest boards, `id,moves,score` is a legal game too.
            (is_header && (known > 1 || !judge.holds(without_comment(line)))).then_some(Self {
                header,
                separator,
                names,
                run: run.unwrap_or_default(),
            })
        })
    }

    /// Whether `line` is a remark, where a row could begin with `#1` or `#N/A` too.
    fn is_comment(&self, line: &str) -> bool {
        let (first, _) = line.split_once(self.separator).unwrap_or((" ", ""));
        let is_id = first.ends_with(char::is_numeric) && !is_sure(&self.names[0]);
        line.starts_with('#') && (first.contains(' ') || !(is_id || first.contains(['/', '!'])))
    }

    fn row(&self, line: &str, captions: &[Field]) -> Row {
        let text = [line, without_comment(line)][usize::from(self.separator == ' ')];
        let (mut values, mut fields) = (split(text, self.separator), self.names.clone());
        if values.len() > fields.len() {
            let cause = "has more fields than the header; put quotes around a list of moves";
            return Row::refused(line, Error::about(line, cause));
        }
        values.resize(fields.len(), String::new());
        let run = Vec::from_iter(self.run.iter().map(|&at| std::mem::take(&mut values[at])));
        (fields.iter_mut().zip(values)).for_each(|(field, value)| field.value = value);
        fields.extend(self.run.first().map(|&at| match is_move(&self.names[at]) {
            true => Field::new("moves", run.join(" ").replace(".0", "").trim()),
            false => Field::new("board", &format!("['{}']", run.join("','"))),
        }));
        Row::new("table", line, [&fields, captions].concat())
    }
}

fn is_move(field: &Field) -> bool {
    is_among(field.name.trim_end_matches(char::is_numeric), "move ply")
}

/// A run of names such as `Move 1`, or of enough for a board such as `a1`, `cell_7` or `41`.
fn run_among(texts: &[String], names: &[Field], judge: &Judge) -> Option<Vec<usize>> {
    let stem = |at: &usize| match names[*at].name.replace(char::is_numeric, "") {
        stem if stem == names[*at].name || !names[*at].role.is_empty() => None,
        stem => Some(if stem.len() == 1 { "a".into() } else { stem }),
    };
    let order = |&at: &usize| {
        let numbers = texts[at].split(|it: char| !it.is_ascii_digit());
        let numbers = Vec::from_iter(numbers.filter_map(|it| it.parse::<usize>().ok()));
        (texts[at].matches(char::is_alphabetic).next(), numbers)
    };
    let mut places = Vec::from_iter(0..names.len());
    let mut runs = places.chunk_by_mut(|a, b| stem(a) == stem(b));
    runs.find_map(|run| {
        let spelled = Vec::from_iter(run.iter().map(|&at| &*texts[at])).join(" ");
        run.sort_by_cached_key(order);
        let is_long = run.len() >= judge.cells().max(4) || run.len() > 1 && is_move(&names[run[0]]);
        let differ = run.windows(2).all(|it| order(&it[0]) != order(&it[1]));
        let is_run = is_long && differ && stem(&run[0]).is_some();
        (is_run && !spelled.contains(['-', ',']) && !judge.holds(&spelled)).then(|| run.to_vec())
    })
}
