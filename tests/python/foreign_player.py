"""Players of other people's making, for 4 columns by 3 rows.

`ugi NAMES` and `uci NAMES` speak only that protocol, and play the first open column of NAMES.
With `twice`, each kind repeats its last answer as the next request comes.
`pons` gives one score for a position and, like the original, refuses a finished game.
"""

import sys

from naive import Small, winner

protocol, *manners = sys.argv[1:]
moves, answer = [], None
for line in sys.stdin:
    words = line.split()
    if answer and "twice" in manners:
        print(answer)
    answer = None
    if protocol == "pons":
        moves = [int(digit) - 1 for digit in line.strip()]
        if not winner(moves, connect=3):
            values = [Small.best(moves)]
            if "all" in manners:
                values = [Small.moves(moves).get(column, (-1000, 0)) for column in "0123"]
            scores = [outcome * (1 + (12 - len(moves) - plies) // 2) for outcome, plies in values]
            answer = " ".join([line.strip(), *map(str, scores if values[1:] else [*scores, 9, 5])])
        print(answer or "")
    elif words == [protocol]:
        print(f"id name Foreign\n{protocol}ok")
    elif words == ["isready"]:
        print("readyok")
    elif words[0] == "position":
        moves = words[3:]
        assert set(moves) <= set(manners[0])
    elif words[0] == "go":
        assert "clock" not in manners or {"wtime", "btime", "winc", "binc"} <= set(words)
        answer = f"bestmove {next(name for name in manners[0] if moves.count(name) < 3)}"
        print(answer)
    elif words == ["quit"]:
        break
    else:
        assert words == [f"{protocol}newgame"]
    sys.stdout.flush()
