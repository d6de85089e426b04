//! What the name of a field says of it.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Moves,
    Board,
    /// It holds the position if no other field does.
    Perhaps,
    Start,
    Game,
    /// One of the game's parameters.
    Size(&'static str),
    Numbering,
    ToMove,
    HasMoved,
    Began,
    Other,
    Unknown,
}
use Meaning::*;

/// The likeliest first.
const MEANINGS: [(Meaning, &str); 17] = [
    (Moves, "moves movesequence movelist movesplayed movestring"),
    (Moves, "movehistory sequence actions history"),
    (Board, "fen board position"),
    (Perhaps, "positions openings opening seq pos grid cells"),
    (Perhaps, "boardstate state url"),
    (Start, "start startfen startboard startposition initialfen"),
    (Game, "game variant size boardsize shape dimensions"),
    (Size("columns"), "columns cols width ncols numcols"),
    (Size("rows"), "rows height nrows numrows"),
    (Size("connect"), "inarow inrow connect connectn winlength"),
    (Numbering, "notation numbering indexing oneindexed onebased"),
    (ToMove, "side mark currentplayer nextplayer activeplayer"),
    (HasMoved, "lastplayer previousplayer prevplayer justmoved"),
    (Began, "firstplayer startingplayer startplayer firstmover"),
    (ToMove, "next stm mover color colour player turn"),
    (Other, "id index unnamed0 n name line score value eval"),
    (Other, "result verdict winner class label plies move"),
];

static KNOWN: LazyLock<HashMap<&str, (Meaning, usize)>> = LazyLock::new(|| {
    let each = |(meaning, names): (_, &'static str)| names.split(' ').map(move |it| (it, meaning));
    let ranked = |((name, meaning), rank)| (name, (meaning, rank));
    MEANINGS
        .into_iter()
        .flat_map(each)
        .zip(0..)
        .map(ranked)
        .collect()
});

pub(super) struct Name {
    /// It is [`plain`].
    pub(super) text: String,
    pub(super) meaning: Meaning,
    /// Of two fields that tell the same, the one of the lower rank counts.
    pub(super) rank: usize,
}

impl Name {
    pub(super) fn new(name: &str) -> Self {
        let (text, endings) = (plain(name), ["turn", "tomove", "toplay", "isnext"]);
        let is_turn = endings.iter().any(|end| text.ends_with(end)) && !text.ends_with("return");
        let guess = if is_turn { ToMove } else { Unknown };
        let (meaning, rank) = KNOWN.get(&*text).copied().unwrap_or((guess, 0));
        Self {
            text,
            meaning,
            rank,
        }
    }
}

/// `Move list` and `move_list` are one name.
pub(super) fn plain(name: &str) -> String {
    name.to_lowercase().matches(char::is_alphanumeric).collect()
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The places of the names that mean a position, the likeliest first.
pub(super) fn positions(names: &[Name]) -> Vec<usize> {
    // `game` and `line` are ids, if another field could be anything.
    let are_known = names.iter().all(|name| name.meaning != Unknown);
    let may_be = |name: &Name| {
        matches!(name.meaning, Moves | Board | Perhaps | Start)
            || (are_known && matches!(&*name.text, "game" | "line"))
    };
    let mut places: Vec<_> = (0..names.len()).filter(|&at| may_be(&names[at])).collect();
    places.sort_by_key(|&at| names[at].rank);
    let sure = places.partition_point(|&at| matches!(names[at].meaning, Moves | Board));
    places.truncate(sure.max(1));
    places
}
