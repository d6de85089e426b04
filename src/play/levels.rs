//! The levels below full strength. They are weaker because they see less, and they vary because
//! they choose among the moves that look nearly as good as the best. None gives away what it sees.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::expert::{Expert, Turn};
use super::sparring;
use crate::rules::{Move, Outcome};
use crate::search::{Line, Report, Resources, Score, Search, Style};

pub(crate) const FULL_STRENGTH: u32 = 10;

/// A game's levels below full strength, from the weakest up.
pub(crate) type Ladder = [Level; FULL_STRENGTH as usize - 1];

#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// How far it looks. At 0 it sees the board after its move, and no reply.
    plies: u32,
    /// A move that looks this much worse than the best is never played.
    margin: i32,
    /// On so many of a hundred moves it only counts pieces, unless it is clearly winning.
    lapses: u32,
}

impl Level {
    pub(crate) const fn new(plies: u32, margin: i32) -> Self {
        Self {
            plies,
            margin,
            lapses: 0,
        }
    }

    pub(crate) const fn with_lapses(self, lapses: u32) -> Self {
        Self { lapses, ..self }
    }
}

pub(super) const USUAL_LADDER: Ladder = [
    Level::new(0, 95),
    Level::new(1, 90),
    Level::new(2, 75),
    Level::new(3, 60),
    Level::new(4, 46),
    Level::new(5, 33),
    Level::new(6, 22),
    Level::new(8, 12),
    Level::new(11, 4),
];

/// From this level up, no block in one is missed.
const FIRST_CAREFUL_LEVEL: u32 = 3;
/// From this score up, a level has no lapses.
const CLEARLY_WINNING: i32 = 100;
/// No further ply is begun after this many nodes, which keeps large boards quick on any machine.
const ENOUGH_NODES: u64 = 150_000;

/// `None` at full strength.
pub(super) fn choose<G: Expert>(turn: &mut Turn<G>) -> Option<Report> {
    let settings = turn.job.settings;
    let level = *G::LADDER.get(settings.level.saturating_sub(1) as usize)?;
    let moves = moves_to_weigh(turn);
    let mut report = if level.plies == 0 {
        glance(turn)
    } else {
        look(turn, &moves, level)
    };
    if let Score::Estimate(best) = report.lines.first()?.score {
        if best < CLEARLY_WINNING && turn.rng.random_ratio(level.lapses, 100) {
            let effort = (level.plies, 2 * ENOUGH_NODES);
            let choice = sparring::deepen(turn, &moves, effort, sparring::piece_count);
            return Some(choice.report(choice.equals.choose(turn.rng)));
        }
        let weight =
            |&index: &usize| (report.lines[index].score.value() - best + level.margin).max(0);
        let indices: Vec<usize> = (0..report.lines.len()).collect();
        let chosen = indices
            .choose_weighted(turn.rng, weight)
            .map_or(0, |&index| index);
        report.lines[..=chosen].rotate_right(1);
    }
    report.lines.truncate(settings.multi_pv as usize);
    Some(report)
}

/// A limit may cut the search to one ply, and even then a block must not be missed.
fn moves_to_weigh<G: Expert>(turn: &Turn<G>) -> Vec<Move> {
    let rules = turn.rules;
    let is_safe = |&mv: &Move| {
        let after = rules.play(turn.history.position(), mv);
        let wins = |reply| {
            rules
                .ending(&rules.play(&after, reply))
                .is_some_and(|end| end.outcome == Outcome::Loss)
        };
        !rules.legal_moves(&after).into_iter().any(wins)
    };
    let safe: Vec<Move> = turn.moves.iter().copied().filter(is_safe).collect();
    if safe.is_empty() || turn.job.settings.level < FIRST_CAREFUL_LEVEL {
        turn.moves.to_vec()
    } else {
        safe
    }
}

fn glance<G: Expert>(turn: &Turn<G>) -> Report {
    let line = |&mv: &Move| {
        let after = turn.rules.play(turn.history.position(), mv);
        let score = match turn.rules.ending(&after) {
            Some(ending) => Score::Proven(ending.verdict().one_ply_earlier()),
            None => Score::Estimate(-turn.rules.evaluate(&after)),
        };
        Line {
            score,
            pv: vec![mv],
        }
    };
    let mut lines: Vec<Line> = turn.moves.iter().map(line).collect();
    lines.sort_by_key(|line| Reverse(line.score.value()));
    turn.job.monitor.count(lines.len() as u64);
    Report {
        depth: 1,
        seldepth: 1,
        lines,
    }
}

fn look<G: Expert>(turn: &Turn<G>, moves: &[Move], level: Level) -> Report {
    let (rules, job) = (turn.rules, turn.job);
    let style = Style {
        plain: true,
        draw_rules: job.settings.draw_rules,
    };
    let resources = Resources {
        threads: 1,
        ..job.resources::<G>()
    };
    let search = Search::new(rules, turn.history, moves, style, resources);
    let mut search = search
        .lines(moves.len())
        .margin(level.margin)
        .depth(level.plies)
        .silent();
    while search.deepen() && job.monitor.stats().nodes < ENOUGH_NODES {}
    search.report().clone()
}
