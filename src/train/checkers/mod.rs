//! Fits the evaluation, with the exact tables and self-play as its teachers.

mod network;
mod samples;
mod weights;

use std::path::Path;

use crate::games::checkers::tables::TableError;
pub(crate) use network::fit_network;
pub(crate) use weights::fit_weights;

/// Makes a file of weights from so many positions of the tables in a folder.
pub(crate) type Fit = fn(&Path, usize, News) -> Result<Vec<u8>, TableError>;

/// Hears one line of news at a time.
pub(crate) type News<'a> = &'a dyn Fn(&str);
