//! Plays for a win where no table tells what is safe.
//!
//! With best play nearly every move draws, so a search for the true value has nothing to choose by.
//! This one values the hope of beating a fallible opponent, less a high price for any risk.

use super::Checkers;
use super::board::Position;
use super::network::Sums;
use super::outlook::{Odds, Outlook};
use super::traps::freshness;
use crate::platform::bits::Word;
use crate::platform::sort::sort_few;
use crate::play::expert::Turn;
use crate::rules::{Move, Rules, Side, Verdict};
use crate::search::{Line, Report, Score, Search, Searchable, Style};

/// The search's points for a sure hope, and what a forced win and a forced loss count beside it.
const POINTS: f32 = 2000.0;
const WIN_WEIGHT: f32 = 1.0;
const LOSS_WEIGHT: f32 = 4.0;
/// A smaller risk is not worth the look for a fortress.
const SLIGHT_RISK: f32 = 0.001;

/// The share of the budget at which the search ends. The rest goes to checking bolder moves.
const SEARCH_SHARE: f64 = 0.7;
/// How much hope such a move may cost against the best reply: at first, for each ply without
/// progress, and at most.
const STAKE: f32 = 0.03;
const STAKE_A_PLY: f32 = 0.003;
const MOST_STAKE: f32 = 0.15;
/// What a forced win and a forced loss count at a glance.
const GLANCED_WIN: f32 = 0.3;
const GLANCED_LOSS: f32 = 2.0;
/// After so many plies without progress, a sideways step is worth half.
const PATIENCE: f32 = 60.0;
/// After so many, and so many more for a sure hope, it has no useful try and repeats positions.
const SHORTEST_WAIT: f32 = 10.0;
const WAIT_FOR_A_HOPE: f32 = 200.0;

impl<W: Word> Checkers<W> {
    /// What a position is worth to `side`, which presses and has this `outlook`. A draw is 0.
    #[inline(always)]
    pub(super) fn appeal(&self, position: &Position<W>, side: Side, outlook: Outlook) -> i32 {
        let odds = outlook.odds();
        let is_safe = odds.loss < SLIGHT_RISK || self.holds_draw(position, side);
        let risk = if is_safe { 0.0 } else { odds.loss };
        (POINTS * (odds.hope + WIN_WEIGHT * odds.win - LOSS_WEIGHT * risk)) as i32
    }
}

/// Searches, and then plays the most hopeful move that the search finds about as good as its own.
pub(super) fn choose<W: Word>(turn: &Turn<Checkers<W>>) -> Report {
    let Turn { history, job, .. } = *turn;
    let rules = Checkers {
        presser: Some(history.position().side),
        ..turn.rules.clone()
    };
    let style = Style {
        plain: false,
        draw_rules: turn.settings.draw_rules,
    };
    let search = Search::new(&rules, history, turn.moves, style, job);
    let mut search = search.share(SEARCH_SHARE).silent();
    while search.deepen() {
        job.monitor
            .report(&impartial(turn, search.report().clone()));
    }
    let mut report = search.report().clone();
    if turn.moves.len() > 1
        && !job.monitor.is_over()
        && let Some(line) = bolder_line(turn, &mut search)
    {
        report.lines = vec![line];
    }
    impartial(turn, report)
}

/// A line to play in place of the one that `search` has found.
fn bolder_line<W: Word>(
    turn: &Turn<Checkers<W>>,
    search: &mut Search<Checkers<W>>,
) -> Option<Line> {
    let (history, best) = (turn.history, search.report().best_move());
    let Score::Estimate(appeal) = search.report().lines.first()?.score else {
        return None;
    };
    let (waited, hope) = (history.quiet_plies() as f32, appeal.max(0) as f32 / POINTS);
    let tries = tries(turn);
    if turn.settings.draw_rules && waited >= SHORTEST_WAIT + WAIT_FOR_A_HOPE * hope {
        let repeats =
            |&&mv: &&Move| history.times_stood(&turn.rules.play(history.position(), mv)) > 0;
        let mut returns = tries.iter().filter(repeats);
        if let Some(line) = returns.find_map(|&mv| search.line_if_worth(mv, appeal.min(0))) {
            return Some(line);
        }
    }
    // Only hope is staked, so a side that is in trouble plays its best defence.
    let stake = (STAKE + STAKE_A_PLY * waited).min(MOST_STAKE).min(hope);
    let mut bolder = tries.into_iter().take_while(|&mv| Some(mv) != best);
    bolder.find_map(|mv| search.line_if_worth(mv, appeal - (stake * POINTS) as i32))
}

/// The moves by their hope at a glance, which unlike the search does not count on the best reply.
/// The longer nothing happens, the more it favours a step forward.
fn tries<W: Word>(turn: &Turn<Checkers<W>>) -> Vec<Move> {
    let (rules, position, sums) = (turn.rules, turn.history.position(), &mut Sums::default());
    let waited = turn.history.quiet_plies() as f32 / PATIENCE;
    let worth = |&mv: &Move| {
        let next = rules.play(position, mv);
        let Odds { win, loss, hope } = rules.calm_outlook(sums, &next).flipped().odds();
        let urgency = match rules.makes_progress(position, mv, &next) {
            true => 1.0,
            false => freshness(turn, mv) / (1.0 + waited * waited),
        };
        (
            urgency * (hope + GLANCED_WIN * win) - GLANCED_LOSS * loss,
            mv,
        )
    };
    let mut tries: Vec<_> = turn.moves.iter().map(worth).collect();
    turn.job.monitor.count(tries.len() as u64);
    sort_few(&mut tries, |&(worth, _)| -worth);
    tries.into_iter().map(|(_, mv)| mv).collect()
}

/// Gives the lines the scores that they have without hope or caution.
fn impartial<W: Word>(turn: &Turn<Checkers<W>>, mut report: Report) -> Report {
    for line in &mut report.lines {
        if let Score::Estimate(_) = line.score {
            line.score = impartial_score(turn, line);
        }
    }
    report
}

/// That of the line's last position, within what is proved at its beginning.
fn impartial_score<W: Word>(turn: &Turn<Checkers<W>>, line: &Line) -> Score {
    let (rules, root) = (turn.rules, turn.history.position());
    let mut history = turn.history.recent();
    line.pv.iter().for_each(|&mv| history.push(rules, mv));
    let end = history.position();
    let is_drawn = history.ending(rules, turn.settings.draw_rules).is_some()
        || rules.verdict(end) == Some(Verdict::Draw);
    let score = match rules.evaluate(end) {
        _ if is_drawn => 0,
        score if end.side == root.side => score,
        score => -score,
    };
    let is_safe = rules.holds_draw(&rules.play(root, line.pv[0]), root.side);
    match (is_safe, rules.holds_draw(root, !root.side)) {
        (true, true) => Score::Proven(Verdict::Draw),
        (true, false) => Score::Estimate(score.max(0)),
        (false, true) => Score::Estimate(score.min(0)),
        (false, false) => Score::Estimate(score),
    }
}
