"""The programs that `match`, `grade` and `play` ask for moves, in whatever way they are written."""
