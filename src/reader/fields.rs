//! A line as fields, and what the name of a field says of it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, SeekFrom};

use super::judge::is_among;
use super::options::plain;
use super::spelling::unquoted;

/// In the order in which they are tried, since a field may hold the later ones.
pub(super) const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', ' '];

/// On each line a role, and the names that have it.
const NAMES: &str = "\
    moves: moves movesequence movelist movesplayed movestring movehistory sequence actions history
    board: fen board position
    perhaps: positions openings opening seq pos grid cells boardstate state url
    start: start startfen startboard startposition initialfen initialboard
    game: game variant size boardsize shape dimensions
    columns: columns cols width ncols numcols
    rows: rows height nrows numrows
    connect: inarow inrow connect connectn winlength
    notation: notation numbering indexing oneindexed onebased
    side: side mark currentplayer nextplayer activeplayer xisnext stm next
    last: lastplayer previousplayer justmoved
    began: firstplayer startingplayer startplayer
    player: color colour mover player turn
    other: id index unnamed0 n name line score value eval result verdict winner class plies move";

#[derive(Clone)]
pub(super) struct Field {
    /// It is [`plain`].
    pub(super) name: String,
    /// Empty if the name is unknown. A field of `perhaps` holds the position if no other does.
    pub(super) role: &'static str,
    pub(super) value: String,
}

impl Field {
    pub(super) fn new(name: &str, value: &str) -> Self {
        let (name, value) = (plain(name), value.to_owned());
        let ends = |end| name.ends_with(end);
        let is_turn = (ends("turn") && !ends("return")) || ends("tomove") || ends("toplay");
        let mut lines = NAMES.lines().filter_map(|it| it.trim().split_once(": "));
        let known = lines.find(|(_, names)| names.contains(&name) && is_among(&name, names));
        let role = known.map_or(if is_turn { "side" } else { "" }, |it| it.0);
        Self { name, role, value }
    }
}

thread_local! {
    /// A parser for each separator. One takes far longer to build than a line takes to read.
    static PARSERS: RefCell<BTreeMap<char, csv::Reader<Cursor<String>>>> = RefCell::default();
}

/// The fields of `line`, but for empty ones at its end. A list in brackets is one field.
pub(super) fn split(line: &str, separator: char) -> Vec<String> {
    let mut line = match separator {
        ' ' => Vec::from_iter(line.split_whitespace()).join(" "),
        _ => line.to_owned(),
    };
    if let (Some(open), Some(close)) = (line.find(['[', '(']), line.rfind([']', ')']))
        && (open == 0 || line[..open].ends_with([separator, ' ']))
        && (open < close && !line[..open].contains('"'))
    {
        let list = format!("\"{}\"", line[open..=close].replace('"', "'"));
        line.replace_range(open..=close, &list);
    }
    let mut record = csv::StringRecord::new();
    PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers.entry(separator).or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator as u8).has_headers(false);
            builder.flexible(true).from_reader(Cursor::default())
        });
        // A quote only counts right after a separator. Text in memory can't fail to be read.
        let tight = format!("{separator}\"");
        *parser.get_mut().get_mut() = line.replace(&format!("{separator} \""), &tight);
        let _ = parser.seek_raw(SeekFrom::Start(0), csv::Position::new());
        let _ = parser.read_record(&mut record);
    });
    let mut fields = Vec::from_iter(record.iter().map(|it| unquoted(it.trim()).to_owned()));
    while fields.pop_if(|last| last.is_empty()).is_some() {}
    fields
}
