//! The levels below full strength. They are weaker because they see less, and they vary because
//! they choose among the moves that look nearly as good as the best. None gives away what it sees.

use std::cmp::Reverse;

use rand::seq::IndexedRandom;

use super::hooks::{Expert, Turn};
use crate::rules::{Move, Outcome};
use crate::search::{Line, Report, Resources, Score, Search, Style};

pub(crate) const FULL_STRENGTH: u32 = LEVELS.len() as u32 + 1;

struct Level {
    /// How far it looks. At 0 it sees the board after its move, and no reply.
    plies: u32,
    /// A move that looks this much worse than the best is never played.
    margin: i32,
}

const LEVELS: [Level; 9] = [
    Level {
        plies: 0,
        margin: 95,
    },
    Level {
        plies: 1,
        margin: 90,
    },
    Level {
        plies: 2,
        margin: 75,
    },
    Level {
        plies: 3,
        margin: 60,
    },
    Level {
        plies: 4,
        margin: 45,
    },
    Level {
        plies: 5,
        margin: 30,
    },
    Level {
        plies: 6,
        margin: 20,
    },
    Level {
        plies: 8,
        margin: 12,
    },
    Level {
        plies: 10,
        margin: 6,
    },
];

/// No further ply is begun after this many nodes, which keeps large boards quick on any machine.
const ENOUGH_NODES: u64 = 150_000;

/// `None` at full strength.
pub(super) fn choose<G: Expert>(turn: &mut Turn<G>) -> Option<Report> {
    let settings = turn.job.settings;
    let level = LEVELS.get(settings.level.saturating_sub(1) as usize)?;
    let mut report = if level.plies == 0 {
        glance(turn)
    } else {
        look(turn, level)
    };
    if let Score::Estimate(best) = report.lines.first()?.score {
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

fn look<G: Expert>(turn: &Turn<G>, level: &Level) -> Report {
    let (rules, job) = (turn.rules, turn.job);
    // A limit may cut the search to one ply, and even then a block must not be missed.
    let is_safe = |&mv: &Move| {
        let after = rules.play(turn.history.position(), mv);
        let wins = |reply| {
            rules
                .ending(&rules.play(&after, reply))
                .is_some_and(|end| end.outcome == Outcome::Loss)
        };
        level.plies < 2 || !rules.legal_moves(&after).into_iter().any(wins)
    };
    let safe: Vec<Move> = turn.moves.iter().copied().filter(is_safe).collect();
    let moves = if safe.is_empty() { turn.moves } else { &safe };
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
