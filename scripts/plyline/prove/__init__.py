"""`prove`: the outcome of a whole board, as a proof that can be resumed, shared out and checked."""
