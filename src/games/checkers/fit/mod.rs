//! Fits the evaluation, with the exact tables and self-play as its teachers.

mod network;
mod samples;
mod weights;

pub(crate) use network::fit_network;
pub(crate) use weights::fit_weights;

/// Hears one line of news at a time.
pub(crate) type News<'a> = &'a dyn Fn(&str);
