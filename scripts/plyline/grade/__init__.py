"""`grade`: how often a player finds a best move, judged by exact values."""
