"""The engine that a command asks about the rules."""

from plyline.client.engine import Engine
from plyline.client.positions import Game
from plyline.client.view import start_judge
from plyline.jobs.kit import Kit


def kept_judge(kit: Kit, game: Game) -> Engine:
    return kit.engine(("judge", game), lambda: start_judge(game))
