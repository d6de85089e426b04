//! Nim, a third game for the tests. It shows all that a new game must bring to be played, solved,
//! refereed and drawn on the page.

use nom::combinator::opt;

use crate::error::{Error, Result, quote};
use crate::platform::bits::scramble;
use crate::platform::cpu::Cpu;
use crate::play::expert::Expert;
use crate::play::game;
use crate::play::kind::Kind;
use crate::rules::description::{Actions, Description, Effect, Entry, Parameter, Scale};
use crate::rules::grid::{Grid, Setup, Square};
use crate::rules::notated::{Notated, Notation};
use crate::rules::{Ending, Move, MoveList, Outcome, Rules, Side};
use crate::search::{Candidate, Candidates, Searchable};
use crate::text::{unsigned, whole};

const STONES: Parameter = Parameter {
    name: "stones",
    label: "Stones",
    range: 1..=20,
    default: 12,
};

const DESCRIPTION: Description = Description {
    kind: "nim",
    title: "Nim",
    pattern: "nim {stones}",
    parameters: &[STONES],
    rules: &["A and B take turns to take 1, 2 or 3 of the {stones} stones. The last one wins."],
    pictures: &[],
    piece: "stone",
    entry: Entry::Name,
    mirror: false,
    counted: false,
    scale: Scale::Share,
    progress: "stones taken",
    threat: "take it",
    files: None,
    puzzle_levels: [3, 1],
};

pub(super) fn kind() -> Kind {
    let open = |details: &str| {
        let stones = whole(opt(unsigned), details).map(|read| read.unwrap_or(STONES.default));
        match stones.filter(|stones| STONES.range.contains(stones)) {
            Some(stones) => Ok(game::start(Nim(stones as u16))),
            None => Err(Error::range("nim has from 1 to 20 stones")),
        }
    };
    Kind {
        description: &DESCRIPTION,
        open: Box::new(open),
        options: Vec::new(),
    }
}

/// A row of so many stones. A move is the number taken.
#[derive(Clone)]
struct Nim(u16);

impl Rules for Nim {
    type Position = (u16, Side);

    fn start(&self) -> Self::Position {
        (self.0, Side::First)
    }
    fn side(&self, position: &Self::Position) -> Side {
        position.1
    }
    fn ending(&self, position: &Self::Position) -> Option<Ending> {
        let (outcome, reason) = (Outcome::Loss, "empty");
        (position.0 == 0).then_some(Ending { outcome, reason })
    }
    fn moves(&self, position: &Self::Position) -> MoveList {
        (1..=position.0.min(3)).map(Move).collect()
    }
    fn play_inlined(&self, position: &Self::Position, legal: Move) -> Self::Position {
        (position.0 - legal.0, !position.1)
    }
    fn key(&self, position: &Self::Position) -> u64 {
        scramble(position.0.into())
    }
}

impl Searchable for Nim {
    const DISPATCH: bool = false;

    type Evaluator = ();

    fn evaluator(&self) {}
    fn estimate(&self, _: impl Cpu, (): &mut (), _: &Self::Position) -> i32 {
        0
    }
    fn candidates(&self, position: &Self::Position, list: &mut Candidates) {
        let (slot, rank) = (0, 0);
        let moves = self.moves(position).into_iter();
        list.extend(moves.map(|mv| Candidate { mv, slot, rank }));
    }
    fn quiescence_moves(&self, _: &Self::Position, _: &mut Candidates) -> bool {
        false
    }
    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        Some(position.0.into())
    }
}

impl Notated for Nim {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn parameters(&self) -> Vec<u32> {
        vec![self.0.into()]
    }
    fn title(&self) -> String {
        format!("Nim with {} stones", self.0)
    }
    fn effect(&self, position: &Self::Position, legal: Move) -> Effect {
        let taken = u32::from(position.0 - legal.0)..position.0.into();
        Effect {
            removes: taken.map(|column| Square { row: 0, column }).collect(),
            ..Effect::default()
        }
    }
    fn actions(&self) -> Actions {
        Actions {
            shape: vec![3],
            indices: (0..3).map(|at| (Move(at + 1), at.into())).collect(),
        }
    }
    fn grid(&self) -> Grid {
        Grid {
            columns: self.0.into(),
            rows: 1,
            letters: ["A", "B"],
        }
    }
    fn piece_at(&self, position: &Self::Position, square: Square) -> Option<Side> {
        (square.column < position.0.into()).then_some(Side::First)
    }
    fn set_up(&self, setup: &Setup) -> Result<Self::Position> {
        Ok((setup.pieces.len() as u16, setup.side))
    }
    fn read_move<'a>(
        &self,
        _: &Self::Position,
        token: &'a str,
        _: Notation,
    ) -> Result<(Move, &'a str)> {
        let stones = whole(unsigned, token).filter(|&stones| stones <= 3);
        let refusal = || Error::syntax(format!("{} is not 1, 2 or 3", quote(token)));
        Ok((Move(stones.ok_or_else(refusal)? as u16), ""))
    }
    fn write_move(&self, mv: Move, _: Notation) -> String {
        mv.0.to_string()
    }
    fn why_illegal(&self, _: &Self::Position, _: Move) -> String {
        "take one to three stones".to_owned()
    }
}

impl Expert for Nim {}
