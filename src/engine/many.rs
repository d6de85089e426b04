//! Solves many positions, several at once, and answers in order.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Engine, Limits, Progress, Solved};
use crate::error::Result;
use crate::platform::memory::Bucket;
use crate::play::{Game, Goal};
use crate::reader::Judge;
use crate::search::{self, Job, Monitor, Table};

/// Positions share the table, so even short ones are given the memory for this long.
const SHORTEST: Duration = Duration::from_millis(500);

impl Engine {
    /// Solves each of `positions`, which are moves from the start, or `BOARD SIDE` and any moves
    /// after it. `on_answer` gets them back in order as they are done, and may break off.
    ///
    /// The limits apply to each position, and a stop ends the whole. The option `Threads` says how
    /// many are solved at once; threads without a position help with the others. The iterator may
    /// block or never end. The current position stays, and the hash tables are emptied. If the
    /// limits have a handle, stop it before breaking off, or the positions under way are finished.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use plyline::{Engine, Goal, Limits, Verdict};
    ///
    /// let (mut engine, mut verdicts) = (Engine::new("connect4")?, Vec::new());
    /// engine.solve_many(["3344", "9", "010101"], Goal::default(), Limits::default(), |_, solved| {
    ///     verdicts.push(solved.ok().and_then(|solved| solved.position.verdict()));
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(verdicts, [Some(Verdict::Win(3)), None, Some(Verdict::Win(1))]);
    /// # Ok::<(), plyline::Error>(())
    /// ```
    pub fn solve_many<T: AsRef<str> + Send>(
        &mut self,
        positions: impl IntoIterator<Item = T, IntoIter: Send>,
        goal: Goal,
        limits: impl Into<Limits>,
        mut on_answer: impl FnMut(T, Result<Solved>) -> ControlFlow<()> + Send,
    ) {
        let judge = Judge::new(self.game(), &self.settings, &Default::default());
        self.solve_each(
            positions.into_iter(),
            goal,
            &limits.into(),
            &|_| {},
            |text, solve| {
                let solved = judge
                    .read(text.as_ref(), None)
                    .map(|position| solve(&*position.game));
                (text, solved)
            },
            |(text, solved)| on_answer(text, solved),
        );
    }

    /// [`Engine::solve_many`] for items of any kind. `answer` runs on any thread. It makes a game
    /// of its item, by forking [`Engine::game`], and is given the means to solve that.
    pub(crate) fn solve_each<T: Send, A: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        goal: Goal,
        limits: &Limits,
        on_progress: &(dyn Fn(Progress) + Sync),
        answer: impl Fn(T, &dyn Fn(&dyn Game) -> Solved) -> A + Sync,
        mut deliver: impl FnMut(A) -> ControlFlow<()> + Send,
    ) {
        let (settings, pool) = (&self.settings, &self.pool);
        let (budget, control) = (limits.of_solve(), limits.control());
        let time = budget
            .time
            .map(|time| time.max(SHORTEST).saturating_mul(pool.threads() as u32));
        // Nothing is played meanwhile, so a solver gets all the memory.
        self.memory.clear();
        let eighths = if self.game.solver_eighths() > 0 { 8 } else { 0 };
        let [search_memory, solver_memory] = self.memory.share(eighths, time);
        let least = [Bucket::default()];
        let table = Table::new(if eighths > 0 { &least } else { search_memory }, 0);

        let listener = |news: search::Progress| match news {
            search::Progress::Note(text) => on_progress(Progress::Note(text)),
            search::Progress::Warning(error) => on_progress(Progress::Warning(error)),
            search::Progress::Lines(..) | search::Progress::Pulse(_) => {}
        };
        self.game
            .check_files(&Monitor::new(budget, &control, &listener));
        let solve = |game: &dyn Game| {
            let monitor = &Monitor::new(budget, &control, &listener);
            let job = Job {
                monitor,
                pool,
                table,
                solver_memory,
            };
            let found = game.solve(goal, job);
            Solved::new(found, monitor.stats(), game, settings)
        };
        let deliver = |answer| {
            let flow = deliver(answer);
            // The caller's own handle may serve other work too.
            if flow.is_break() && limits.stop.is_none() {
                control.stop();
            }
            flow
        };
        let items = items.take_while(|_| !control.is_stopped());
        pool.stream(items, |item| answer(item, &solve), deliver);
        self.memory.clear();
    }
}
