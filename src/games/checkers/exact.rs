//! What the tables' verdicts come to under the draw rules.
//!
//! The rules can only turn a win into a slower win or a draw. A winner that hurries never repeats
//! a position, so two things matter: positions that have already stood twice, and the count of
//! plies without progress. Both are forgotten at the next forward step or removal.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Checkers;
use super::board::Position;
use crate::platform::bits::Word;
use crate::platform::sort::sort_few;
use crate::play::expert::Turn;
use crate::rules::NO_PROGRESS_PLIES;
use crate::rules::{Move, Rules, Verdict};
use crate::search::{Line, Monitor, Score};

/// Positions examined whatever the limits, so that even `go movetime 0` seldom has to guess.
const FREE_POSITIONS: usize = 250;
/// Bounds the memory.
const MOST_POSITIONS: usize = 200_000;
/// The score, less its plies, of a win on the bare board that there was no time to confirm.
const UNCONFIRMED_WIN: i32 = 10_000;

/// A position, with what the draw rules remember there.
#[derive(Clone, Copy)]
struct State<W> {
    position: Position<W>,
    quiet: u32,
    /// Whether a decided position that has stood twice can still come back.
    haunted: bool,
}

pub(super) struct DrawAwareProbe<'a, W: Word> {
    rules: &'a Checkers<W>,
    monitor: &'a Monitor<'a>,
    draw_rules: bool,
    root: State<W>,
    /// Only those that are decided on the bare board; the others are draws anyway.
    stood_twice: Vec<Position<W>>,
    settled: HashMap<(Position<u64>, u8, bool), Verdict>,
}

impl<'a, W: Word> DrawAwareProbe<'a, W> {
    pub(super) fn new(turn: &Turn<'a, Checkers<W>>) -> Self {
        let (rules, history) = (turn.rules, turn.history);
        let matters = |position: &Position<W>| {
            history.times_stood(position) >= 2 && rules.verdict(position) != Some(Verdict::Draw)
        };
        let stood_twice: Vec<_> = history.repeatable().copied().filter(matters).collect();
        Self {
            rules,
            monitor: turn.job.monitor,
            draw_rules: turn.settings.draw_rules,
            root: State {
                position: *history.position(),
                quiet: history.quiet_plies(),
                haunted: !stood_twice.is_empty(),
            },
            stood_twice,
            settled: HashMap::new(),
        }
    }

    /// The best `wanted` of `moves` and all that draw on the bare board, best first; `None` unless
    /// the tables have every move. They are proven and played out as far as the limits allow.
    pub(super) fn rank(&mut self, moves: &[Move], wanted: usize) -> Option<Vec<Line>> {
        let mut lines: Vec<Line> = Vec::new();
        for (bare, mv) in self.by_bare_verdict(self.root, moves)? {
            let at_best = Score::Proven(bare.max(Verdict::Draw)).value();
            let rivals = lines
                .iter()
                .filter(|line| line.score.value() >= at_best)
                .count();
            if rivals >= wanted && bare != Verdict::Draw {
                continue;
            }
            let guess = Score::Estimate(match bare {
                Verdict::Win(plies) => UNCONFIRMED_WIN - plies as i32,
                Verdict::Draw => 0,
                Verdict::Loss(plies) => plies as i32 - UNCONFIRMED_WIN,
            });
            let score = self
                .move_verdict(self.root, mv)
                .map_or(guess, Score::Proven);
            lines.push(Line {
                score,
                pv: vec![mv],
            });
        }
        sort_few(&mut lines, |line| Reverse(line.score.value()));
        for line in lines.iter_mut().take(wanted) {
            self.play_out(line);
        }
        Some(lines)
    }

    fn play_out(&mut self, line: &mut Line) {
        let (Score::Proven(verdict), &[first]) = (line.score, &line.pv[..]) else {
            return;
        };
        let mut state = self.after(self.root, first);
        while line.pv.len() < verdict.plies().unwrap_or(0) as usize
            && let Some((_, mv)) = self.best_move(state)
        {
            line.pv.push(mv);
            state = self.after(state, mv);
        }
    }

    fn after(&self, state: State<W>, mv: Move) -> State<W> {
        let position = self.rules.play(&state.position, mv);
        if self.rules.makes_progress(&state.position, mv, &position) {
            State {
                position,
                quiet: 0,
                haunted: false,
            }
        } else {
            State {
                position,
                quiet: state.quiet + 1,
                ..state
            }
        }
    }

    fn by_bare_verdict(&self, state: State<W>, moves: &[Move]) -> Option<Vec<(Verdict, Move)>> {
        self.monitor.count(moves.len() as u64);
        let judge = |&mv: &Move| {
            let verdict = self.rules.verdict(&self.rules.play(&state.position, mv))?;
            Some((verdict.one_ply_earlier(), mv))
        };
        let mut judged = moves.iter().map(judge).collect::<Option<Vec<_>>>()?;
        sort_few(&mut judged, |&(verdict, _)| Reverse(verdict));
        Some(judged)
    }

    /// `None`, here and below, if a limit came first or a table failed.
    fn move_verdict(&mut self, state: State<W>, mv: Move) -> Option<Verdict> {
        self.verdict(self.after(state, mv))
            .map(Verdict::one_ply_earlier)
    }

    fn verdict(&mut self, state: State<W>) -> Option<Verdict> {
        let State {
            position,
            quiet,
            haunted,
        } = state;
        let bare = self.rules.verdict(&position)?;
        let plies = bare.plies().unwrap_or(0);
        if plies == 0 || !self.draw_rules || (!haunted && quiet + plies <= NO_PROGRESS_PLIES) {
            return Some(bare);
        }
        if quiet >= NO_PROGRESS_PLIES || (haunted && self.stood_twice.contains(&position)) {
            return Some(Verdict::Draw);
        }
        let key = (position.narrow(), quiet as u8, haunted);
        if let Some(&verdict) = self.settled.get(&key) {
            return Some(verdict);
        }
        let examined = self.settled.len();
        if examined >= MOST_POSITIONS || (examined >= FREE_POSITIONS && self.monitor.tick(0)) {
            return None;
        }
        let (verdict, _) = self.best_move(state)?;
        self.settled.insert(key, verdict);
        Some(verdict)
    }

    fn best_move(&mut self, state: State<W>) -> Option<(Verdict, Move)> {
        let mut best: Option<(Verdict, Move)> = None;
        for (bare, mv) in self.by_bare_verdict(state, &self.rules.moves(&state.position))? {
            if best.is_some_and(|(best, _)| best >= bare.max(Verdict::Draw)) {
                break;
            }
            let verdict = self.move_verdict(state, mv)?;
            if best.is_none_or(|(best, _)| verdict > best) {
                best = Some((verdict, mv));
            }
        }
        best
    }
}
