//! One thread's alpha-beta search below the root.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::draws::{Draws, Place};
use super::order::{MoveHistory, pick};
use super::score::{INFINITY, WIN, is_decisive, value_of};
use super::selection::{self, Policy};
use super::table::{Entry, LOWER, UPPER};
use super::{Candidate, Candidates, Job, MAX_ESTIMATE, Monitor, Searchable, Table};
use crate::platform::bits::scramble;
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::rules::history::History;
use crate::rules::{Move, Verdict};

const MAX_PLY: usize = 255;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// No reductions or tables: exactly minimax to the depth asked for.
    pub(crate) plain: bool,
    pub(crate) draw_rules: bool,
}

/// The values that the caller can tell apart: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

impl Window {
    /// Asks only whether the value is above `alpha`.
    #[inline(always)]
    pub(super) fn null(alpha: i32) -> Self {
        Self {
            alpha,
            beta: alpha + 1,
        }
    }

    #[inline(always)]
    fn flipped(self) -> Self {
        Self {
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }
}

/// When a worker gives up.
#[derive(Clone, Copy)]
pub(super) enum StopRule<'a> {
    Never,
    /// When the monitor says so, or this share of the budget is spent.
    Budget(f64),
    /// When the monitor says so, or the flag is raised.
    Helper(&'a AtomicBool),
}

pub(super) struct Worker<'a, G: Searchable> {
    rules: &'a G,
    table: Table<'a>,
    monitor: &'a Monitor<'a>,
    threads: usize,
    root: G::Position,
    root_quiet: u32,
    /// A draw if the other side is safe there.
    root_ceiling: i32,
    style: Style,
    draws: Draws,
    /// Keeps apart the table entries of searches that judge differently.
    salt: u64,
    pub(super) stop_rule: StopRule<'a>,
    /// Once set, values mean nothing and are not stored.
    pub(super) aborted: bool,
    pub(super) seldepth: usize,
    uncounted: u64,
    tick_at: u64,
    move_history: MoveHistory,
    evaluator: G::Evaluator,
    /// The keys of the positions from the root to the current node.
    path: [u64; MAX_PLY + 1],
    /// For each ply, the best play found from there.
    pvs: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl<'a, G: Searchable> Worker<'a, G> {
    pub(super) fn new(rules: &'a G, history: &History<G>, style: Style, job: Job<'a>) -> Self {
        let root = history.position();
        let is_capped = !style.plain && rules.is_safe(root, !rules.side(root));
        Self {
            rules,
            table: job.table,
            monitor: job.monitor,
            threads: job.pool.threads(),
            root: *root,
            root_quiet: history.quiet_plies(),
            root_ceiling: if is_capped { 0 } else { INFINITY },
            style,
            draws: Draws::new(rules, history),
            salt: scramble(u64::from(style.plain) | u64::from(style.draw_rules) << 1),
            stop_rule: StopRule::Never,
            aborted: false,
            seldepth: 0,
            uncounted: 0,
            tick_at: 0,
            move_history: MoveHistory::new(),
            evaluator: rules.evaluator(),
            path: [rules.key(history.position()); MAX_PLY + 1],
            pvs: vec![ArrayVec::new(); 2],
        }
    }

    /// The value of playing `mv` at the root and looking `depth` plies ahead in all, or a bound
    /// on it if it lies outside `window`.
    pub(super) fn search_move(&mut self, mv: Move, depth: u32, window: Window) -> i32 {
        let root = Place {
            ply: 0,
            quiet: self.root_quiet,
        };
        let (child, place) = self.step(&self.root, root, mv);
        let (depth, window) = (depth as i32 - 1, window.flipped());
        self.tick_at = self.monitor.nodes_to_tick(self.threads);
        if self.pvs.len() <= MAX_PLY && window.beta - window.alpha > 1 {
            self.pvs.resize(MAX_PLY + 2, ArrayVec::new());
        }
        let fast = if G::DISPATCH { Simd::detect() } else { None };
        let value = match fast {
            Some(cpu) if G::DISPATCH => self.visit(cpu, &child, place, depth, window),
            _ => self.visit(Portable, &child, place, depth, window),
        };
        self.tick();
        (-value).min(self.root_ceiling)
    }

    /// Whether both sides are safe after `mv`, and no move at the root can do better.
    pub(super) fn is_proved_draw(&self, mv: Move) -> bool {
        let (rules, root) = (self.rules, &self.root);
        self.root_ceiling == 0 && rules.is_safe(&rules.play(root, mv), rules.side(root))
    }

    /// Improves the ranks of the root's moves.
    pub(super) fn rank(&mut self, list: &mut Candidates) {
        let (rules, evaluator, root) = (self.rules, &mut self.evaluator, &self.root);
        match Simd::detect() {
            Some(cpu) => cpu.run(
                #[inline(always)]
                || rules.rank(cpu, evaluator, root, list),
            ),
            None => rules.rank(Portable, evaluator, root, list),
        }
    }

    /// The play expected after the move just searched, if its value lay inside the window.
    pub(super) fn continuation(&self) -> &[Move] {
        &self.pvs[1]
    }

    #[cold]
    fn tick(&mut self) {
        let over = self.monitor.tick(std::mem::take(&mut self.uncounted));
        self.tick_at = self.monitor.nodes_to_tick(self.threads);
        self.aborted |= match self.stop_rule {
            StopRule::Never => false,
            StopRule::Budget(share) => over || (share.is_finite() && self.monitor.spent() >= share),
            StopRule::Helper(done) => over || done.load(Relaxed),
        };
    }

    #[inline(always)]
    fn heeds_draws(&self) -> bool {
        G::REPEATS && self.style.draw_rules
    }

    #[inline(always)]
    fn step(&self, position: &G::Position, place: Place, mv: Move) -> (G::Position, Place) {
        let child = self.rules.play_inlined(position, mv);
        let progress = !G::REPEATS || self.rules.makes_progress(position, mv, &child);
        let place = Place {
            ply: place.ply + 1,
            quiet: if progress { 0 } else { place.quiet + 1 },
        };
        (child, place)
    }

    #[inline(always)]
    fn visit<C: Cpu>(
        &mut self,
        cpu: C,
        position: &G::Position,
        place: Place,
        depth: i32,
        window: Window,
    ) -> i32 {
        cpu.run(
            #[inline(always)]
            || self.node(cpu, position, place, depth, window),
        )
    }

    #[inline(always)]
    fn node<C: Cpu>(
        &mut self,
        cpu: C,
        position: &G::Position,
        place: Place,
        depth: i32,
        mut window: Window,
    ) -> i32 {
        let (rules, ply) = (self.rules, place.ply);
        let is_pv = window.beta - window.alpha > 1;
        self.uncounted += 1;
        if self.uncounted >= self.tick_at {
            self.tick();
        }
        if is_pv {
            self.pvs[ply].clear();
            self.seldepth = self.seldepth.max(ply);
        }

        // Step 1: positions whose value needs no search.
        if let Some(verdict) = rules
            .known(position)
            .filter(|&verdict| self.holds(verdict, place))
        {
            return value_of(verdict, ply);
        }
        let key = if depth > 0 || (G::REPEATS && place.quiet > 0) {
            rules.key(position)
        } else {
            0
        };
        if G::REPEATS && self.is_drawn(key, place) {
            return 0;
        }
        if !self.style.plain
            && let Some(verdict) = rules
                .probe(position)
                .filter(|&verdict| self.holds(verdict, place))
        {
            return value_of(verdict, ply);
        }

        let (floor, ceiling) = self.limits(position, window);
        if floor >= window.beta.min(ceiling) || ceiling <= window.alpha {
            return 0;
        }

        // Step 2: nothing here ends before the next ply, so a quicker end elsewhere stands.
        window.alpha = window.alpha.max(ply as i32 - WIN);
        window.beta = window.beta.min(WIN - ply as i32);
        if window.alpha + 1 >= WIN - ply as i32 {
            return window.alpha;
        }
        if window.beta - 1 <= ply as i32 - WIN {
            return window.beta;
        }
        if ply >= MAX_PLY {
            return rules.estimate(cpu, &mut self.evaluator, position);
        }
        if depth <= 0 {
            return (self.horizon(cpu, position, place, window)).clamp(floor, ceiling);
        }

        // Step 3: the table. A plain search takes only values of its own depth, so that its
        // result does not depend on what was searched before.
        let left = rules
            .plies_left(position)
            .map_or(i32::MAX, |left| left as i32);
        let depth = depth.min(left);
        let draw_salt = if self.heeds_draws() {
            self.draws.salt(place, depth)
        } else {
            0
        };
        let table_key = key ^ self.salt ^ draw_salt;
        let mut best_move = Move::NONE;
        if let Some(entry) = self.table.get(table_key, ply) {
            best_move = entry.best;
            let deep_enough = entry.depth == depth || (entry.depth > depth && !self.style.plain);
            let settles = (entry.bounds & LOWER != 0 && entry.value >= window.beta)
                || (entry.bounds & UPPER != 0 && entry.value <= window.alpha);
            if !is_pv && deep_enough && settles && self.is_in_time(entry.value, place) {
                return entry.value;
            }
        }

        // Step 4: the moves. A search that can reach the end of the game cuts no corners, so
        // that its draws are proofs too.
        let selective = !self.style.plain && depth < left;
        let side = rules.side(position);
        let mut list = Candidates::new();
        rules.candidates(position, &mut list);
        let guided = G::HAS_POLICY && selective;
        if list.len() > 1 {
            if guided && !is_pv && selection::may_stand(depth, window.beta) {
                let estimate = rules.estimate(cpu, &mut self.evaluator, position);
                if let Some(value) = selection::standing(depth, window.beta, estimate) {
                    return value;
                }
            }
            rules.rank(cpu, &mut self.evaluator, position, &mut list);
        }
        let policy = guided.then(
            #[inline(always)]
            || Policy::new(&list),
        );
        let extension = i32::from(guided && list.len() == 1);
        self.move_history.rank(side, best_move, &mut list);
        let (mut best, mut bounds) = (-INFINITY, UPPER);
        for index in 0..list.len() {
            let candidate = pick(&mut list, index);
            // Step 5: after the first move, only try to show that the others are no better,
            // the late ones at less depth. Search again whenever that fails.
            let reducible =
                selective && candidate.rank < Candidate::FORCING && best >= -MAX_ESTIMATE;
            let mut reduction = match &policy {
                _ if !reducible => 0,
                None => selection::reduction(depth, index, is_pv),
                Some(policy) if !is_pv && policy.is_futile(candidate.mv, depth) => continue,
                Some(policy) => policy.reduction(candidate.mv, depth, index, is_pv),
            };
            let (child, below) = self.step(position, place, candidate.mv);
            if depth > 1 {
                self.table.prefetch(rules.key(&child) ^ self.salt);
            }
            let mut narrow = index > 0;
            let value = loop {
                let asked = if narrow {
                    Window::null(window.alpha)
                } else {
                    window
                };
                let value = -self.visit(
                    cpu,
                    &child,
                    below,
                    depth - 1 + extension - reduction,
                    asked.flipped(),
                );
                if self.aborted {
                    return 0;
                } else if value > window.alpha && reduction > 0 {
                    reduction = 0;
                } else if value > window.alpha && value < window.beta && narrow {
                    narrow = false;
                } else {
                    break value;
                }
            };
            best = best.max(value);
            if value > window.alpha {
                best_move = candidate.mv;
                if value >= window.beta {
                    bounds = LOWER;
                    self.move_history.learn(side, depth, &list[..=index]);
                    break;
                }
                (window.alpha, bounds) = (value, LOWER | UPPER);
                self.extend_pv(ply, candidate.mv);
            }
        }

        let best = best.clamp(floor, ceiling);
        let entry = Entry {
            best: best_move,
            value: best,
            depth,
            bounds,
        };
        self.table.put(table_key, ply, entry);
        best
    }

    /// The least and the most that a position can be worth, as far as that matters to `window`.
    #[inline(always)]
    fn limits(&self, position: &G::Position, window: Window) -> (i32, i32) {
        let (mover, asks) = (self.rules.side(position), !self.style.plain);
        let has_floor = asks && window.alpha < 0 && self.rules.is_safe(position, mover);
        let has_ceiling = asks && window.beta > 0 && self.rules.is_safe(position, !mover);
        (
            if has_floor { 0 } else { i32::MIN },
            if has_ceiling { 0 } else { i32::MAX },
        )
    }

    /// Plays out what is in the air, so that the evaluation sees only calm positions.
    #[inline(always)]
    fn horizon<C: Cpu>(
        &mut self,
        cpu: C,
        position: &G::Position,
        place: Place,
        mut window: Window,
    ) -> i32 {
        let mut list = Candidates::new();
        let forced = self.rules.quiescence_moves(position, &mut list);
        let mut best = if forced {
            -INFINITY
        } else {
            self.rules.estimate(cpu, &mut self.evaluator, position)
        };
        for index in 0..list.len() {
            if best >= window.beta || self.aborted {
                break;
            }
            window.alpha = window.alpha.max(best);
            let mv = pick(&mut list, index).mv;
            let (child, below) = self.step(position, place, mv);
            let value = -self.visit(cpu, &child, below, 0, window.flipped());
            best = best.max(value);
            if window.alpha < value && value < window.beta {
                self.extend_pv(place.ply, mv);
            }
        }
        best
    }

    /// Whether a verdict on the bare board is also one under the draw rules.
    #[inline(always)]
    fn holds(&self, verdict: Verdict, place: Place) -> bool {
        match verdict.plies() {
            Some(plies) if plies > 0 && self.heeds_draws() => self.draws.allows(place, plies),
            _ => true,
        }
    }

    #[inline(always)]
    fn is_in_time(&self, value: i32, place: Place) -> bool {
        let plies = (WIN - value.abs() - place.ply as i32).max(0) as u32;
        !(self.heeds_draws() && is_decisive(value)) || self.draws.has_time_for(place, plies)
    }

    /// Records the node on the path, and says whether it counts as a draw.
    #[inline(always)]
    fn is_drawn(&mut self, key: u64, place: Place) -> bool {
        self.path[place.ply] = key;
        if self.heeds_draws() && self.draws.ends_game(key, place) {
            return true;
        }
        // Whoever is content to come back to a position will be content to do so for ever. The
        // plain search does without this shortcut, because it can hide a win from the table.
        let reach = if self.style.plain {
            0
        } else {
            place.ply.min(place.quiet as usize)
        };
        let mut back = 4;
        while back <= reach {
            if self.path[place.ply - back] == key {
                return true;
            }
            back += 2;
        }
        false
    }

    fn extend_pv(&mut self, ply: usize, mv: Move) {
        if let [pv, rest, ..] = &mut self.pvs[ply..] {
            pv.clear();
            pv.push(mv);
            pv.extend(rest.iter().copied().take(MAX_PLY - 1));
        }
    }
}
