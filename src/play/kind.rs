//! A kind of game as the engine holds it: how to start one, and the options that are its own.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use super::Game;
use crate::error::Result;
use crate::platform::threads::lock;
use crate::rules::description::Description;

/// Starts a game from the words after its name.
type Opener = Box<dyn Fn(&str) -> Result<Box<dyn Game>> + Send + Sync>;
type PathSetter = Box<dyn Fn(Option<&Path>) -> Result<()> + Send + Sync>;

pub(crate) struct Kind {
    pub(crate) description: &'static Description,
    pub(crate) open: Opener,
    pub(crate) options: Vec<(&'static str, OwnOption)>,
}

pub(crate) enum OwnOption {
    /// It is on by default.
    Switch(Box<dyn Fn(bool) + Send + Sync>),
    /// It is empty by default.
    Path(PathSetter),
}

/// The values of a kind's own options. They outlast its games, which read them as they prepare.
#[derive(Default)]
pub(crate) struct Shared<T>(Arc<Mutex<T>>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Send + 'static> Shared<T> {
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        lock(&self.0)
    }

    pub(crate) fn switch(&self, set: fn(&mut T, bool)) -> OwnOption {
        let values = self.clone();
        OwnOption::Switch(Box::new(move |is_on| set(&mut values.lock(), is_on)))
    }

    pub(crate) fn path(&self, set: fn(&mut T, Option<&Path>) -> Result<()>) -> OwnOption {
        let values = self.clone();
        OwnOption::Path(Box::new(move |path| set(&mut values.lock(), path)))
    }
}
