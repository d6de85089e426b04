//! Who answers a `go`: the game's best player, the plain look-ahead or a classroom player.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::expert::{Expert, Turn};
use super::{Player, Tiebreak, levels, sparring};
use crate::rules::{Move, Outcome, Verdict};
use crate::search::{Prover, Report, Score};

const SHORTLIST_PLIES: u32 = 2;
const SHORTLIST_MOVES: usize = 3;

/// What a `go` brings beside its job.
pub(crate) struct Request<'a> {
    /// The legal moves to choose among; never empty.
    pub(crate) moves: &'a [Move],
    pub(crate) rng: &'a mut StdRng,
}

pub(super) fn choose<G: Expert>(turn: &mut Turn<G>) -> Report {
    match turn.job.settings.player {
        Player::Lookahead => look_ahead(turn),
        Player::Shortlist => shortlist(turn),
        Player::Material => sparring::material(turn),
        Player::Mobility => sparring::mobility(turn),
        Player::MonteCarlo => sparring::monte_carlo(turn),
        Player::Best => match levels::choose(turn) {
            Some(weakened) => weakened,
            None if turn.job.monitor.budget().is_depth_only() => turn.search().run(),
            None => G::choose(turn),
        },
    }
}

/// Plays a top entry of `scores`, which knows only wins, losses and the rest.
fn look_ahead<G: Expert>(turn: &mut Turn<G>) -> Report {
    let (settings, monitor) = (turn.job.settings, turn.job.monitor);
    let deepest = monitor
        .budget()
        .depth
        .map_or(u32::MAX, |depth| depth.max(1));
    let resources = turn.job.resources::<G>();
    let mut prover = Prover::new(turn.rules, *turn.history.position(), turn.moves, resources);
    prover.look(settings.lookahead.min(deepest));

    let grade =
        |&(_, verdict): &(Move, Option<Verdict>)| verdict.map_or(Outcome::Draw, Verdict::outcome);
    let top = prover.verdicts().iter().map(grade).max();
    let equals: Vec<_> = prover
        .verdicts()
        .iter()
        .filter(|entry| Some(grade(entry)) == top)
        .collect();
    break_tie(turn, &equals).map_or_else(Report::default, |&&(mv, verdict)| {
        let score = verdict.map_or(Score::Estimate(0), Score::Proven);
        Report::single(prover.plies(), score, vec![mv])
    })
}

/// The one of `equals` that the `Tiebreak` option picks.
pub(super) fn break_tie<'a, G: Expert, T>(turn: &mut Turn<G>, equals: &'a [T]) -> Option<&'a T> {
    match turn.job.settings.tiebreak {
        Tiebreak::Left => equals.first(),
        Tiebreak::Right => equals.last(),
        Tiebreak::Random => equals.choose(turn.rng),
    }
}

/// Glances at every move, and thinks only about the few that look best.
fn shortlist<G: Expert>(turn: &mut Turn<G>) -> Report {
    let (settings, monitor) = (turn.job.settings, turn.job.monitor);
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
    let search = turn.search_among(&kept, monitor.budget().is_depth_only());
    search.lines(settings.multi_pv as usize).run()
}
