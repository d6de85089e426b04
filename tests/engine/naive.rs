//! A slow and obvious judge of both games on arrays, which shares nothing with the engine.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

type Square = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Checkers,
    Connect(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub kind: Kind,
    /// Its word, or "" for none.
    pub variant: &'static str,
    pub is_claimed: bool,
    /// Rows from the top. A piece is its side, 0 or 1.
    pub cells: Vec<Vec<Option<usize>>>,
    pub side: usize,
}

pub struct Successor {
    pub name: String,
    pub board: Board,
    pub removed: Option<Square>,
    pub progress: bool,
}

/// The winner, if any, and the reason.
pub type End = (Option<usize>, &'static str);

/// The result for the side to move (1, 0 or -1) and the plies to it.
pub type Verdict = (i32, u32);

pub fn verdict_text((result, plies): Verdict) -> String {
    match result {
        1 => format!("win {plies}"),
        0 => "draw".to_owned(),
        _ => format!("loss {plies}"),
    }
}

/// The best of the verdicts on a position's moves.
fn best(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    verdicts
        .max_by_key(|&(result, plies)| (result, -result * plies as i32))
        .unwrap()
}

pub fn before((result, plies): Verdict) -> Verdict {
    (-result, if result == 0 { 0 } else { plies + 1 })
}

impl Board {
    pub fn checkers(size: usize) -> Self {
        let mut cells = vec![vec![None; size]; size];
        (cells[0], cells[size - 1]) = (vec![Some(0); size], vec![Some(1); size]);
        Self {
            kind: Kind::Checkers,
            variant: "",
            is_claimed: false,
            cells,
            side: 0,
        }
    }

    pub fn connect(columns: usize, rows: usize, run: usize) -> Self {
        let cells = vec![vec![None; columns]; rows];
        Self {
            kind: Kind::Connect(run),
            variant: "",
            is_claimed: false,
            cells,
            side: 0,
        }
    }

    pub fn with(mut self, variant: &'static str) -> Self {
        if variant == "five-in-a-row" {
            self = Self::connect(9, 6, 5);
            for (row, cells) in self.cells.iter_mut().enumerate() {
                (cells[0], cells[8]) = (Some(1 - row % 2), Some(row % 2));
            }
        }
        Self { variant, ..self }
    }

    pub fn game(&self) -> String {
        let (rows, columns) = (self.cells.len(), self.cells[0].len());
        match self.kind {
            Kind::Checkers => format!("checkers {rows}"),
            _ if self.variant == "five-in-a-row" => self.variant.to_owned(),
            Kind::Connect(run) => {
                format!("connect4 {columns}x{rows} connect {run} {}", self.variant)
                    .trim()
                    .to_owned()
            }
        }
    }

    pub fn fen(&self) -> String {
        let letters = if self.kind == Kind::Checkers {
            ["H", "C"]
        } else {
            ["X", "O"]
        };
        let row = |row: &Vec<Option<usize>>| {
            row.iter()
                .map(|cell| cell.map_or(".", |side| letters[side]))
                .collect()
        };
        let rows: Vec<String> = self.cells.iter().map(row).collect();
        let mut board = rows.join("/");
        for dots in (1..=20).rev() {
            board = board.replace(&".".repeat(dots), &dots.to_string());
        }
        format!("{board} {}", letters[self.side])
    }

    fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let (rows, columns) = (self.cells.len() as i32, self.cells[0].len() as i32);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    /// `None` off the board.
    fn at(&self, (row, column): Square) -> Option<Option<usize>> {
        self.cells
            .get(usize::try_from(row).ok()?)?
            .get(usize::try_from(column).ok()?)
            .copied()
    }

    fn put(&mut self, (row, column): Square, piece: Option<usize>) {
        self.cells[row as usize][column as usize] = piece;
    }

    fn is_flanked(&self, (row, column): Square) -> bool {
        let around = [
            (row - 1, column),
            (row + 1, column),
            (row, column - 1),
            (row, column + 1),
        ];
        self.at((row, column)).flatten().is_some_and(|side| {
            around
                .iter()
                .filter(|&&square| self.at(square) == Some(Some(1 - side)))
                .count()
                >= 2
        })
    }

    /// The cells that are part of a line, in reading order.
    pub fn line(&self) -> Vec<Square> {
        let Kind::Connect(run) = self.kind else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for (row, column) in self
            .squares()
            .filter(|&square| self.at(square) != Some(None))
        {
            for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let line = (0..run as i32).map(|step| (row + step * down, column + step * right));
                if line
                    .clone()
                    .all(|square| self.at(square) == self.at((row, column)))
                {
                    found.extend(line);
                }
            }
        }
        found.sort();
        found.dedup();
        found
    }

    /// The moves that the pieces could make, even if the game is over.
    fn pseudo_moves(&self) -> Vec<(Option<Square>, Square)> {
        let is_free = |square| self.at(square) == Some(None);
        if self.kind != Kind::Checkers {
            let lands =
                |&(row, column): &Square| is_free((row, column)) && !is_free((row + 1, column));
            let mut drops: Vec<_> = self.squares().filter(lands).map(|to| (None, to)).collect();
            drops.sort_by_key(|(_, to)| to.1);
            return drops;
        }
        let forward = [1, -1][self.side];
        let mut moves = Vec::new();
        for (row, column) in self
            .squares()
            .filter(|&square| self.at(square) == Some(Some(self.side)))
        {
            let steps = [
                (row + forward, column),
                (row, column - 1),
                (row, column + 1),
            ];
            moves.extend(
                steps
                    .into_iter()
                    .filter(|&to| is_free(to))
                    .map(|to| (Some((row, column)), to)),
            );
        }
        moves.sort();
        moves
    }

    pub fn end(&self) -> Option<End> {
        let has_pieces = |side| self.cells.iter().flatten().any(|&cell| cell == Some(side));
        let line = self.line();
        let has_line = |&side: &usize| line.iter().any(|&at| self.at(at) == Some(Some(side)));
        if let Some(side) = [1 - self.side, self.side].into_iter().find(has_line) {
            Some(match self.variant {
                "misere" => (Some(1 - side), "ownline"),
                _ => (Some(side), "line"),
            })
        } else if self.variant == "popout" {
            self.is_claimed.then_some((None, "full"))
        } else if self.kind != Kind::Checkers {
            self.cells[0]
                .iter()
                .all(Option::is_some)
                .then_some((None, "full"))
        } else if let Some(loser) = (0..2).find(|&side| !has_pieces(side)) {
            Some((Some(1 - loser), "nopieces"))
        } else {
            self.pseudo_moves()
                .is_empty()
                .then_some((Some(1 - self.side), "blocked"))
        }
    }

    pub fn final_verdict(&self, (winner, _): End) -> Verdict {
        (
            winner.map_or(0, |winner| if winner == self.side { 1 } else { -1 }),
            0,
        )
    }

    pub fn successors(&self) -> Vec<Successor> {
        let successor = |(from, to): (Option<Square>, Square)| {
            let mut board = self.clone();
            board.side = 1 - self.side;
            board.put(to, Some(self.side));
            let Some(from) = from else {
                return Successor {
                    name: to.1.to_string(),
                    board,
                    removed: None,
                    progress: self.variant != "popout",
                };
            };
            board.put(from, None);
            let removed = std::iter::once(to)
                .chain(board.squares())
                .find(|&square| board.is_flanked(square));
            removed.inspect(|&square| board.put(square, None));
            let name = format!("{},{}-{},{}", from.0, from.1, to.0, to.1);
            Successor {
                name,
                board,
                removed,
                progress: from.0 != to.0 || removed.is_some(),
            }
        };
        if self.end().is_some() {
            return Vec::new();
        }
        let moves = self.pseudo_moves().into_iter().map(successor);
        moves.chain(self.variant_moves()).collect()
    }

    fn variant_moves(&self) -> Vec<Successor> {
        let mut moves = Vec::new();
        let mut add = |name: String, removed, change: &dyn Fn(&mut Board)| {
            let (mut board, progress) = (self.clone(), false);
            board.side = 1 - self.side;
            change(&mut board);
            moves.push(Successor {
                name,
                board,
                removed,
                progress,
            });
        };
        let discs: Vec<Square> = self
            .squares()
            .filter(|&at| self.at(at) != Some(None))
            .collect();
        if let ("steal", 1, &[only]) = (self.variant, self.side, &discs[..])
            && self.at(only) == Some(Some(0))
        {
            add("steal".into(), None, &|board| board.put(only, Some(1)));
        }
        if self.variant == "popout" {
            for &(bottom, column) in &discs {
                if self.at((bottom + 1, column)).is_none()
                    && self.at((bottom, column)) == Some(Some(self.side))
                {
                    add(format!("p{column}"), Some((bottom, column)), &|board| {
                        for row in 0..=bottom {
                            board.put((row, column), self.at((row - 1, column)).flatten());
                        }
                    });
                }
            }
            if discs.len() == self.squares().count() {
                add("draw".into(), None, &|board| board.is_claimed = true);
            }
        }
        moves
    }

    /// Minimax without pruning, as a beginner would write it: a queue of boards is filled level by
    /// level, and then values are passed up from the last board to the first. A board at the last
    /// level counts as a draw. Returns the verdict on each move.
    pub fn minimax(&self, plies: u32) -> Vec<(String, Verdict)> {
        let mut queue = vec![(self.clone(), 0, 0..0)];
        let mut next = 0;
        while let Some((board, level, _)) = queue.get(next).filter(|entry| entry.1 < plies.max(1)) {
            let (children, level, first) = (board.successors(), level + 1, queue.len());
            queue.extend(children.into_iter().map(|child| (child.board, level, 0..0)));
            queue[next].2 = first..queue.len();
            next += 1;
        }
        let mut verdicts = vec![(0, 0); queue.len()];
        for (index, (board, _, children)) in queue.iter().enumerate().rev() {
            verdicts[index] = match board.end() {
                Some(end) if plies > 0 => board.final_verdict(end),
                _ if children.is_empty() => (0, 0),
                _ => best(verdicts[children.clone()].iter().copied().map(before)),
            };
        }
        let names = self.successors().into_iter().map(|child| child.name);
        names
            .zip(verdicts[1..].iter().copied().map(before))
            .collect()
    }

    /// The verdict within `plies`, where (0, 0) stands for no forced result.
    pub fn look(&self, plies: u32) -> Verdict {
        best(self.minimax(plies).into_iter().map(|(_, verdict)| verdict))
    }

    /// Brute force to the end of a Connect Four game.
    pub fn solve(&self, known: &mut HashMap<Board, Verdict>) -> Verdict {
        if let Some(&verdict) = known.get(self) {
            return verdict;
        }
        let verdict = match self.end() {
            Some(end) => self.final_verdict(end),
            None => best(
                self.successors()
                    .iter()
                    .map(|child| before(child.board.solve(known))),
            ),
        };
        known.insert(self.clone(), verdict);
        verdict
    }
}

/// A board with its history, for the draw rules.
#[derive(Clone)]
pub struct Game {
    pub board: Board,
    pub moves: Vec<String>,
    since_progress: Vec<Board>,
}

impl Game {
    pub fn new(board: Board) -> Self {
        Self {
            board,
            moves: Vec::new(),
            since_progress: Vec::new(),
        }
    }

    pub fn end(&self) -> Option<End> {
        let stood_before = self
            .since_progress
            .iter()
            .filter(|&board| *board == self.board)
            .count();
        let repetition = (stood_before >= 2).then_some((None, "repetition"));
        let is_stale = self.board.kind == Kind::Checkers && self.since_progress.len() >= 100;
        let no_progress = is_stale.then_some((None, "noprogress"));
        self.board.end().or(repetition).or(no_progress)
    }

    pub fn successors(&self) -> Vec<Successor> {
        if self.end().is_some() {
            Vec::new()
        } else {
            self.board.successors()
        }
    }

    pub fn play(&mut self, name: &str) {
        let found = self
            .successors()
            .into_iter()
            .find(|child| child.name == name);
        let child = found.unwrap_or_else(|| panic!("{name} is illegal after {:?}", self.moves));
        self.since_progress
            .push(std::mem::replace(&mut self.board, child.board));
        if child.progress {
            self.since_progress.clear();
        }
        self.moves.push(child.name);
    }

    /// Up to `plies` random moves, short of ending the game.
    pub fn random(start: &Board, plies: usize, rng: &mut StdRng) -> Self {
        let mut game = Self::new(start.clone());
        for _ in 0..plies {
            let mut next = game.clone();
            next.play(&game.successors().choose(rng).unwrap().name);
            if next.end().is_none() {
                game = next;
            }
        }
        game
    }

    /// The command that sets this position, history and all.
    pub fn position(&self) -> String {
        format!("position moves {}", self.moves.join(" "))
    }
}
