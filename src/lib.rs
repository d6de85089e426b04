//! An engine that plays and solves Connect Four and baby checkers.
