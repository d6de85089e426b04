//! Random play that gets deep into a game. The caller supplies the chance, so that its seeds give
//! the same positions in every release.

use crate::error::{Error, Result};
use crate::rules::history::History;
use crate::rules::{Move, MoveList, Outcome, Rules};

/// How far a dead end may be backed out of.
const LONGEST_RETREAT: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Walk {
    pub(crate) plies: usize,
    /// Whether the last move may lose at once.
    pub(crate) careless: bool,
    pub(crate) dice: Vec<u8>,
}

impl Walk {
    /// No command can stop a walk, so it must be short.
    pub(crate) const MOST_PLIES: u32 = 1000;

    /// Moves that neither take nor allow a win in one, and leave the game unfinished. Where no such
    /// game is found in a few tries for each ply, they are the longest that was.
    pub(super) fn take<G: Rules>(
        &self,
        rules: &G,
        mut history: History<G>,
        draw_rules: bool,
    ) -> Result<Vec<Move>> {
        let mut dice = self.dice.iter().copied();
        let (mut moves, mut deepest) = (Vec::new(), Vec::new());
        let mut steps_left = 6 * self.plies + 20;
        loop {
            let is_over = history.ending(rules, draw_rules).is_some();
            if !is_over && moves.len() > deepest.len() {
                deepest.clone_from(&moves);
            }
            if deepest.len() >= self.plies || steps_left == 0 {
                return Ok(deepest);
            }
            steps_left -= 1;

            let may_lose = self.careless && moves.len() + 1 == self.plies;
            let mut choices = MoveList::new();
            if !is_over {
                choices = rules.moves(history.position());
                choices.retain(|mv| match in_two_plies(rules, history.position(), *mv) {
                    Outcome::Win => false,
                    Outcome::Draw => true,
                    Outcome::Loss => may_lose,
                });
            }
            if choices.is_empty() {
                for _ in 0..=roll(&mut dice, LONGEST_RETREAT)? {
                    if moves.pop().is_some() {
                        history.pop();
                    }
                }
            } else {
                let mv = choices[roll(&mut dice, choices.len())?];
                history.push(rules, mv);
                moves.push(mv);
            }
        }
    }
}

/// What `legal` and the best reply to it come to, if the game is no further looked into.
fn in_two_plies<G: Rules>(rules: &G, position: &G::Position, legal: Move) -> Outcome {
    let after = rules.play(position, legal);
    let of_reply = |&reply: &Move| {
        let ending = rules.ending(&rules.play(&after, reply));
        ending.map_or(Outcome::Draw, |ending| ending.outcome)
    };
    match rules.ending(&after) {
        Some(ending) => !ending.outcome,
        None => (rules.moves(&after).iter().map(of_reply).min()).unwrap_or(Outcome::Draw),
    }
}

/// A fair number below `faces`, from the top bits of the first die that shows one.
fn roll(dice: &mut impl Iterator<Item = u8>, faces: usize) -> Result<usize> {
    let unused_bits = u8::BITS - (faces.ilog2() + 1);
    dice.map(|die| usize::from(die >> unused_bits))
        .find(|&face| face < faces)
        .ok_or_else(|| Error::range("the walk needs more dice"))
}
