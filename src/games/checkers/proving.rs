//! `prove` for checkers. A win for one side is a loss for the other, so every question is whether
//! some side is safe, and the board is turned to make that side H.

use super::Checkers;
use super::board::Position;
use super::safety::{Closer, Records, State};
use crate::platform::bits::Word;
use crate::platform::threads::lock;
use crate::play::findings::{Aim, Findings, Prospect};
use crate::rules::{Rules, Side};
use crate::search::Job;

/// A proof is forecast to grow by this factor with each forward step that is left.
const GROWTH: f32 = 1.3;
/// The log-odds that a position is lost, once the search has doubted it.
const DOUBTED_RISK: f32 = 3.0;

pub(super) fn prove<W: Word>(
    rules: &Checkers<W>,
    position: &Position<W>,
    aim: Aim,
    job: Job,
) -> Findings {
    let defends = aim == Aim::Draw;
    let defender = if defends {
        position.side
    } else {
        !position.side
    };
    let upright = |it: &Position<W>| seen_by(defender, rules, it);
    let mut records = lock(&rules.proved);
    let mut closer = Closer::new(rules, &mut records, job.monitor, job.table.bytes());
    let is_safe = closer.is_safe(&upright(position));
    let prospect = |mv| {
        let safety = safety(rules, &closer, &upright(&rules.play(position, mv)));
        let prospect = match safety {
            _ if defends => safety,
            Prospect::Settled(is_safe, cost) => Prospect::Settled(!is_safe, cost),
            Prospect::Open { yes, no } => Prospect::Open { yes: no, no: yes },
        };
        (mv, prospect)
    };
    Findings {
        answer: is_safe.map(|is_safe| is_safe == defends),
        moves: rules.moves(position).into_iter().map(prospect).collect(),
    }
}

/// Whether both sides are safe already or can build a fortress. It is a short search.
pub(super) fn is_plain_draw<W: Word>(
    rules: &Checkers<W>,
    position: &Position<W>,
    job: Job,
) -> bool {
    let mut records = Records::default();
    let mut closer = Closer::new(rules, &mut records, job.monitor, job.table.bytes());
    let mut is_sheltered = |side| {
        rules.holds_draw(position, side) || closer.finds_shelter(&seen_by(side, rules, position))
    };
    is_sheltered(position.side) && is_sheltered(!position.side)
}

/// The same game with `side` as H.
fn seen_by<W: Word>(side: Side, rules: &Checkers<W>, position: &Position<W>) -> Position<W> {
    if side == Side::First {
        return *position;
    }
    let last = rules.size * rules.size - 1;
    let turn = |pieces: W| (pieces.ones()).fold(W::ZERO, |all, square| all | W::bit(last - square));
    Position {
        mover: turn(position.mover),
        other: turn(position.other),
        side: !position.side,
    }
}

/// The prospect that H is safe.
fn safety<W: Word>(rules: &Checkers<W>, closer: &Closer<W>, position: &Position<W>) -> Prospect {
    if position.side == Side::First {
        if let Some(state) = closer.evident(position) {
            return Prospect::Settled(state == State::Safe, 1.0);
        }
        let replies = rules.successors(position).into_iter();
        let replies = replies.map(|next| safety(rules, closer, &next));
        return replies.fold(Prospect::Settled(false, 1.0), either);
    }
    let risk = match closer.recall(position) {
        Some((State::Doubted, _)) => closer.risk(position).max(DOUBTED_RISK),
        Some((state, cost)) => return Prospect::Settled(state == State::Safe, cost),
        None => closer.risk(position),
    };
    let steps = rules.spare_steps(position.mover, Side::Second);
    let cost = |log_odds: f32| (GROWTH.powi(steps as i32) * log_odds.exp() * 1e3).clamp(1.0, 1e30);
    let building = |steps| (rules.size as f32).powi(steps as i32);
    let closing = || cost(closer.reluctance(position, risk) + 2.0 * risk.max(0.0));
    Prospect::Open {
        yes: (closer.steps_to_shelter(position)).map_or_else(closing, building),
        no: cost(-risk + 2.0 * (-risk).max(0.0)),
    }
}

/// The prospect of a choice between two moves.
fn either(one: Prospect, other: Prospect) -> Prospect {
    use Prospect::{Open, Settled};
    match (one, other) {
        (Settled(true, one), Settled(true, other)) => Settled(true, one.min(other)),
        (Settled(false, one), Settled(false, other)) => Settled(false, one + other),
        (good @ Settled(true, _), _) | (_, good @ Settled(true, _)) => good,
        (Settled(false, _), open) | (open, Settled(false, _)) => open,
        (
            Open { yes, no },
            Open {
                yes: also_yes,
                no: also_no,
            },
        ) => Open {
            yes: yes.min(also_yes),
            no: (no + also_no).min(1e30),
        },
    }
}
