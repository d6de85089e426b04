//! A line as fields, which may stand in quotes or brackets.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

/// In the order in which they are tried, since a field may hold the later ones.
pub(super) const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', ' '];

thread_local! {
    /// A parser for each separator. One takes far longer to build than a line takes to read.
    static PARSERS: RefCell<BTreeMap<char, csv::Reader<Cursor<String>>>> = RefCell::default();
}

pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';')
}

/// The fields of `line` without the empty ones at its end, and whether a quoted one goes on in the
/// next line. A blank for `separator` stands for any run of white space.
pub(super) fn split(line: &str, separator: char) -> (StringRecord, bool) {
    let mut line = match separator {
        ' ' => line.split_whitespace().collect::<Vec<_>>().join(" "),
        _ => line.replace(&format!("{separator} \""), &format!("{separator}\"")),
    };
    if let (Some(open), Some(close)) = (line.find(['[', '(']), line.rfind([']', ')']))
        && (open == 0 || line[..open].ends_with([separator, ' ']))
        && (open < close && !line[..open].contains('"'))
    {
        let before = line[..open].trim_end_matches(|it| it == ' ' && it != separator);
        let list = line[open..=close].replace('"', "'");
        line = format!("{before}\"{list}\"{}", &line[close + 1..]);
    }
    let mut raw = StringRecord::new();
    PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers.entry(separator).or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator as u8).has_headers(false);
            builder.flexible(true).from_reader(Cursor::default())
        });
        // No line has a CR of its own, so a field that takes this one in is open.
        *parser.get_mut().get_mut() = line + "\r";
        // Text in memory can't fail to be read.
        let _ = parser.seek_raw(SeekFrom::Start(0), csv::Position::new());
        let _ = parser.read_record(&mut raw);
    });
    let mut fields: Vec<&str> = raw.iter().map(|field| unquoted(field.trim())).collect();
    while fields.pop_if(|last| last.is_empty()).is_some() {}
    (fields.into(), raw.as_slice().ends_with('\r'))
}

/// What a field says. A spreadsheet keeps leading zeros as `="0011"`.
pub(super) fn unquoted(field: &str) -> &str {
    let inside = |open, close| field.strip_prefix(open)?.strip_suffix(close);
    let quotes = [("\"", '"'), ("=\"", '"'), ("'", '\'')];
    let inside = quotes.iter().find_map(|&(open, end)| inside(open, end));
    inside
        .filter(|inside| !inside.contains(['"', '\'']) || inside.starts_with('['))
        .map_or(field, str::trim)
}

/// Whether `line` is a spreadsheet's empty row or its `sep=;`, or Markdown's rule or fence.
pub(super) fn is_empty_row(line: &str) -> bool {
    let is_gap = |letter| is_separator(letter) || "\"|".contains(letter);
    let is_rule = || line.chars().all(|it| is_gap(it) || "-+:".contains(it));
    line.chars().all(is_gap)
        || (is_rule() && line.contains("---"))
        || line.starts_with("```")
        || (line.starts_with("sep=") && line.len() <= 5)
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(text, _)| text)
}
