//! Opponents that count pieces a few plies ahead, and otherwise move by habit and by chance.

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::games::checkers::Checkers;
use crate::games::checkers::board::{Position, decode};
use crate::platform::bits::Word;
use crate::platform::sort::sort_few;
use crate::play::expert::Expert;
use crate::rules::{Move, Rules};

/// The share of opponents that step forward only when they must.
const PASSIVE: f64 = 0.3;
/// Half of them mostly step to and fro, but not always: that could be a fortress.
const ROCKING: f64 = 0.93;
/// How far each kind looks. Deep looks are dear, and so are rare.
const PASSIVE_PLIES: [i32; 6] = [0, 0, 0, 2, 2, 4];
const ACTIVE_PLIES: [i32; 6] = [2, 4, 4, 4, 4, 6];

pub(super) struct Fallible {
    plies: i32,
    /// The chance that it thinks of forward steps as soon as of others.
    boldness: f64,
    /// The chance that it thinks first of taking its last step back.
    rocking: f64,
    last: Option<(u32, u32)>,
}

impl Fallible {
    pub(super) fn random(rng: &mut SmallRng) -> Self {
        let is_passive = rng.random_bool(PASSIVE);
        let (plies, boldness) = match is_passive {
            true => (PASSIVE_PLIES, 0.0),
            false => (ACTIVE_PLIES, rng.random_range(0.1..2.0_f64).min(1.0)),
        };
        Self {
            plies: plies.choose(rng).copied().unwrap_or(0),
            boldness,
            rocking: if is_passive && rng.random() {
                ROCKING
            } else {
                0.0
            },
            last: None,
        }
    }

    pub(super) fn choose<W: Word>(
        &mut self,
        rules: &Checkers<W>,
        position: &Position<W>,
        rng: &mut SmallRng,
    ) -> Move {
        let mut moves = rules.moves(position);
        moves.shuffle(rng);
        let [is_bold, rocks] = [self.boldness, self.rocking].map(|it| rng.random_bool(it));
        let fatal = rules.flanked_by(position.other);
        sort_few(&mut moves, |&mv| {
            let (from, to) = decode(mv);
            let is_return = rocks && self.last == Some((to, from));
            (fatal.has(to), !is_bold && from.abs_diff(to) > 1, !is_return)
        });
        let (plies, lead) = (self.plies, rules.material(position));
        let best = lead + i32::from(reaches(rules, position, plies, lead + 1));
        let keeping = |lead: i32| {
            let keeps =
                |&&mv: &&Move| !reaches(rules, &rules.play(position, mv), plies - 1, 1 - lead);
            moves.iter().find(keeps)
        };
        let sound = (plies > 0).then(|| keeping(best).or_else(|| keeping(best - 1)));
        let mv = *sound.flatten().unwrap_or(&moves[0]);
        self.last = Some(decode(mv));
        mv
    }
}

/// Whether the mover can have a `lead` in pieces after `plies`. For speed it overlooks double
/// captures, and attacks that begin far from the enemy.
fn reaches<W: Word>(rules: &Checkers<W>, position: &Position<W>, plies: i32, lead: i32) -> bool {
    let Position { mover, other, .. } = *position;
    let wanted = lead - rules.material(position);
    if mover.is_empty() || wanted > (plies + 1) / 2 {
        return false;
    }
    if wanted <= -(plies / 2) {
        return true;
    }
    let captures = rules.capture_squares(mover, other);
    let quiet = rules.empty(position) & !(captures | rules.flanked_by(other));
    let quiet = match wanted {
        ..=0 => quiet,
        _ if wanted == (plies + 1) / 2 => W::ZERO,
        _ => quiet & (rules.beside(other) | rules.beside(rules.beside(other))),
    };
    let mut is_reached = false;
    for targets in [captures, quiet] {
        rules.each_move(position, targets, |from, to, _| {
            is_reached = is_reached
                || !reaches(rules, &rules.after(position, from, to), plies - 1, 1 - lead);
        });
    }
    is_reached
}
