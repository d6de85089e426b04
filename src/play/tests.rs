//! A third game, to show that rules and notation are all that a game must bring.

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::expert::Expert;
use super::{Goal, Settings, game};
use crate::error::{Error, Result};
use crate::platform::bits::scramble;
use crate::platform::cpu::Cpu;
use crate::platform::memory::HashMemory;
use crate::rules::grid::{Grid, Setup, Square};
use crate::rules::notated::Notated;
use crate::rules::notated::Notation;
use crate::rules::{Ending, Move, MoveList, Outcome, Rules, Side, Verdict};
use crate::search::{Budget, Candidate, Candidates, Control, Job, Monitor, Searchable, Table};

/// The sides take one, two or three stones from a row. Whoever takes the last one wins.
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
    fn play(&self, position: &Self::Position, legal: Move) -> Self::Position {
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
}

impl Notated for Nim {
    fn name(&self) -> String {
        format!("nim {}", self.0)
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
        let stones = token.parse().map_err(|_| Error::syntax("not a number"))?;
        Ok((Move(stones), ""))
    }
    fn write_move(&self, mv: Move, _: Notation) -> String {
        mv.0.to_string()
    }
    fn why_illegal(&self, _: &Self::Position, _: Move) -> String {
        "take one to three stones".to_owned()
    }
}

impl Expert for Nim {}

#[test]
fn a_new_game_inherits_history_perft_search_levels_and_solving() {
    let (memory, control) = (HashMemory::new(1).unwrap(), Control::default());
    let mut settings = Settings::default();
    let mut game = game::start(Nim(12));
    assert!(game.play("4", &settings).is_err());
    game.play("2", &settings).unwrap();
    assert_eq!(game.fen(), "AAAAAAAAAA2 B");

    for level in [8, super::FULL_STRENGTH] {
        settings.level = level;
        let budget = Budget {
            nodes: Some(100_000),
            ..Budget::default()
        };
        let monitor = Monitor::new(budget, &control, &|_| {});
        let job = Job::alone(&monitor, Table::new(memory.buckets(), 0));
        let counts = game.perft(3, job.monitor).unwrap();
        assert_eq!(counts, [1, 2, 3].map(|stones| (Move(stones), 9)));
        // The winner leaves a multiple of four each time: 8, 4, 0.
        let (solution, _) = game.solve(Goal::default(), &settings, job);
        assert_eq!(solution.verdict(), Some(Verdict::Win(5)));
        let (moves, rng) = (game.legal_moves(&settings), &mut StdRng::seed_from_u64(1));
        assert_eq!(
            game.go(&moves, &settings, job, rng).best_move(),
            Some(Move(2))
        );
    }
}
