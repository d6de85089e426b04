//! The levels below full strength. They are weaker because they see less, and they vary because
//! they choose among the moves that look nearly as good as the best. None gives away what it sees.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::expert::{Expert, Turn};
use super::ladder::Level;
use super::sparring;
use crate::platform::sort::sort_few;
use crate::rules::{Move, Outcome};
use crate::search::{Job, Line, Report, Score, Search, Style};

/// From this level up, no block in one is missed.
const FIRST_CAREFUL_LEVEL: u32 = 3;
/// From this score up, a level has no lapses.
const CLEARLY_WINNING: i32 = 100;
/// No further ply is begun after this many nodes, which keeps large boards quick on any machine.
const ENOUGH_NODES: u64 = 150_000;

/// `None` at full strength.
pub(super) fn choose<G: Expert>(turn: &mut Turn<G>) -> Option<Report> {
    let settings = turn.settings;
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
            let choice = sparring::deepen(turn, &moves, effort, sparring::Judge::material());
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
    if safe.is_empty() || turn.settings.level < FIRST_CAREFUL_LEVEL {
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
    sort_few(&mut lines, |line| Reverse(line.score.value()));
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
        draw_rules: turn.settings.draw_rules,
    };
    let job = Job::alone(job.monitor, job.table);
    let search = Search::new(rules, turn.history, moves, style, job);
    let mut search = search
        .lines(moves.len())
        .margin(level.margin)
        .depth(level.plies)
        .silent();
    while search.deepen() && job.monitor.stats().nodes < ENOUGH_NODES {}
    search.report().clone()
}
