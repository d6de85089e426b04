//! Who answers a `go`: the game's best player, the plain look-ahead or a classroom player.

use super::expert::{Expert, Turn};
use super::sparring::{self, Judge};
use super::{Player, levels};
use crate::rules::{Move, Outcome, Verdict};
use crate::search::{Prover, Report, Score};

const SHORTLIST_PLIES: u32 = 2;
const SHORTLIST_MOVES: usize = 3;

pub(super) fn choose<G: Expert>(turn: &mut Turn<G>) -> Report {
    match turn.settings.player {
        Player::Lookahead => look_ahead(turn),
        Player::Shortlist => shortlist(turn),
        Player::Material => sparring::search(turn, Judge::material()),
        Player::Mobility => sparring::search(turn, Judge::mobility()),
        Player::MonteCarlo => sparring::monte_carlo(turn),
        Player::Best => match levels::choose(turn) {
            Some(weakened) => weakened,
            None if turn.job.monitor.budget().is_plain() => turn.search().run(),
            None => G::choose(turn),
        },
    }
}

/// Plays a top entry of `scores`, which knows only wins, losses and the rest.
fn look_ahead<G: Expert>(turn: &mut Turn<G>) -> Report {
    let mut prover = Prover::new(turn.rules, *turn.history.position(), turn.moves, turn.job);
    prover.look(turn.lookahead());

    let grade =
        |&(_, verdict): &(Move, Option<Verdict>)| verdict.map_or(Outcome::Draw, Verdict::outcome);
    let top = prover.verdicts().iter().map(grade).max();
    let equals: Vec<_> = prover
        .verdicts()
        .iter()
        .filter(|entry| Some(grade(entry)) == top)
        .collect();
    turn.break_tie(&equals)
        .map_or_else(Report::default, |&&(mv, verdict)| {
            let score = verdict.map_or(Score::Estimate(0), Score::Proven);
            Report::single(prover.plies(), score, vec![mv])
        })
}

/// Glances at every move, and thinks only about the few that look best.
fn shortlist<G: Expert>(turn: &mut Turn<G>) -> Report {
    let (settings, monitor) = (turn.settings, turn.job.monitor);
    let glance = turn.search_among(turn.moves, true).lines(SHORTLIST_MOVES);
    let glance = glance.depth(SHORTLIST_PLIES).silent().run();
    let kept: Vec<Move> = glance
        .lines
        .iter()
        .filter_map(|line| line.pv.first().copied())
        .collect();
    let names: Vec<String> = kept
        .iter()
        .map(|&mv| turn.rules.write_move(mv, settings.notation))
        .collect();
    monitor.note(&format!("shortlist {}", names.join(" ")));
    let search = turn.search_among(&kept, monitor.budget().is_plain());
    search.lines(settings.multi_pv as usize).run()
}
