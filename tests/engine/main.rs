//! Tests of the real binary, in one executable so that they link once.

mod api;
mod batch;
mod books;
mod checkers;
mod classroom;
mod description;
mod faults;
mod fortress;
mod input;
mod layers;
mod levels;
mod limits;
mod manual;
mod naive;
mod order;
mod process;
mod prove;
mod random_dialogue;
mod reader;
mod round_trip;
mod rules;
mod search;
mod solve;
mod tables;
mod threats;
mod variants;
