//! What the name of a field says of it. All names are [`plain`].

/// The likeliest first, here and below.
pub(super) const MOVES: &str =
    "moves movesequence movelist movesplayed movestring movehistory sequence actions history";
pub(super) const BOARDS: &str = "fen board position";
/// These hold the position only if no other field does.
const PERHAPS: &str =
    "positions openings opening seq pos grid cells boardstate state url game line";
pub(super) const STARTS: &str =
    "start startfen startboard startposition startpos initialfen initialboard initialposition";
pub(super) const GAMES: &str = "game variant size boardsize shape dimensions";
pub(super) const SIZES: [(&str, &str); 4] = [
    ("columns", "columns cols width ncols numcols numcolumns"),
    ("rows", "rows height nrows numrows"),
    ("connect", "inarow inrow connect connectn winlength xinrow"),
    ("size", "size boardsize"),
];
pub(super) const NUMBERINGS: &str = "notation numbering indexing indexbase oneindexed onebased";
const NEXT: &str = "side mark player currentplayer nextplayer activeplayer playerturn next \
                    stm mover color colour currentside nextside nextmark currentmark";
const TURN_ENDINGS: &str = "turn tomove toplay isnext";
/// Who has just moved, or who began.
pub(super) const PAST: &str = "lastplayer previousplayer prevplayer lastmover justmoved \
                               firstplayer startingplayer startplayer firstmover";
const OTHERS: &str =
    "id index unnamed0 n name score value eval result verdict winner class label plies move";

/// `Move list` and `move_list` are one name.
pub(super) fn plain(name: &str) -> String {
    name.to_lowercase().matches(char::is_alphanumeric).collect()
}

pub(super) fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

pub(super) fn tells_turn(name: &str) -> bool {
    let has_ending = TURN_ENDINGS.split(' ').any(|end| name.ends_with(end));
    (has_ending && !name.ends_with("return")) || is_among(name, NEXT) || is_among(name, PAST)
}

/// The places among `names` of those in `wanted`, in its order.
pub(super) fn places(names: &[String], wanted: &str) -> impl Iterator<Item = usize> {
    let place = |wanted| names.iter().position(|name| name == wanted);
    wanted.split(' ').filter_map(place)
}

/// The places of the names that mean a position.
pub(super) fn positions(names: &[String]) -> Vec<usize> {
    let mut sure: Vec<_> = places(names, MOVES).chain(places(names, BOARDS)).collect();
    if sure.is_empty() {
        sure.extend(places(names, PERHAPS).chain(places(names, STARTS)).next());
    }
    sure
}

pub(super) fn is_known(name: &str) -> bool {
    let lists = [MOVES, BOARDS, PERHAPS, STARTS, GAMES, NUMBERINGS, OTHERS];
    let mut lists = lists.into_iter().chain(SIZES.map(|(_, names)| names));
    tells_turn(name) || lists.any(|names| is_among(name, names))
}
