"""Takes up a match from its file, which players may since have joined, left or changed."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from plyline.client.errors import InputError
from plyline.jobs.journal import Journal, Record, encode_whole
from plyline.match.referee import Conditions
from plyline.match.standings import Standings, meeting_of
from plyline.players.player import PACKAGED, Player, contest_terms
from plyline.reports.wording import count
from plyline.terminal import note

_DAMAGE = (LookupError, TypeError, ValueError, AttributeError)


def open_journal(path: Path, settings: Record) -> Journal:
    """A line counts the named players and doesn't list them, or the file would grow with both."""
    counted = {name: value for name, value in settings.items() if name != "players"}
    free = ("named", "players", "contest")  # `Resumption` checks these, game by game.
    return Journal(path, "match", counted | {"named": len(settings["players"])}, free)


class Resumption:
    """Knows a `--player` by its place on the command line, and a submission by its name."""

    def __init__(self, journal: Journal, players: Sequence[Player], terms: Conditions) -> None:
        self._conditions = terms
        self._journal = journal
        self._players = players
        self._named = {seat: x.name for seat, x in enumerate(players) if not x.submission}
        self._submitted = {x.name: seat for seat, x in enumerate(players) if x.submission}
        self.fingerprints = [player.fingerprints() for player in players]
        """Each seat's, to be recorded with its new games."""
        self.taken_numbers: set[int] = set()

    def restore(self, standings: Standings, games: int, on_change: str | None) -> None:
        """Counts the recorded games that belong to a match of `games` for each pairing."""
        try:
            self._settle_changes(on_change)
            self._count(standings, games)
        except InputError:
            raise
        except _DAMAGE:
            raise self._journal.refusal("one of its games is damaged") from None

    def _recorded(self) -> Iterator[tuple[Record, list[int | None]]]:
        """Each game, with its players' present seats, or None for one that has left."""
        for game in self._journal.recover():
            settings = game["settings"]
            named = len(settings["players"]) if "players" in settings else settings["named"]
            sides = zip(game["seats"], (game["p1"], game["p2"]), strict=True)
            yield game, [self._seat(seat, name, named) for seat, name in sides]

    def _check_contest(self, game: Record, seats: list[int | None]) -> None:
        """A contest's bot may join a match, but its own games must all be on the same terms."""
        both = [self._players[seat] for seat in seats if seat is not None]
        then = contest_terms(both, has_limit=False, has_openings=False).keys()
        then &= game["settings"].get("contest", {}).keys()
        for name in then ^ self._conditions.contest_terms(both).keys():
            flag = {"limit": "--movetime 100", "openings": "--opening-plies 4"}[name]
            change = f"{'without' if name in then else 'with'} {flag}"
            raise self._journal.refusal(f"its games with a contest's bot were played as {change}")

    def _seat(self, seat: int, name: str, named: int) -> int | None:
        if seat >= named:
            return self._submitted.get(name)
        if (now := self._named.get(seat)) != name:
            change = f"player {seat + 1} was {name!r}, now {repr(now) if now else 'left out'}"
            raise self._journal.refusal(f"it comes from other settings ({change})")
        return seat

    def _changes(self, game: Record, seats: list[int | None]) -> dict[int, set[str]]:
        """The files of each seat that are not as they were in this game."""
        changes = {
            seat: {name for name, _ in then.items() ^ self.fingerprints[seat].items()}
            for seat, then in zip(seats, game.get("files", ()), strict=False)
            if seat is not None
        }
        return {seat: files for seat, files in changes.items() if files}

    def _settle_changes(self, on_change: str | None) -> None:
        changed: dict[int, set[str]] = defaultdict(set)
        outdated = unchecked = 0
        for game, seats in self._recorded():
            changes = self._changes(game, seats)
            outdated += bool(changes)
            unchecked += "files" not in game
            for seat, files in changes.items():
                changed[seat] |= files
        if unchecked:
            note(f"{count(unchecked, 'game')} from an older release can't show a player's changes")
        for seat, files in sorted(changed.items()):
            note(f"{self._players[seat].name} has changed: {', '.join(sorted(files))}")
        is_update = all(files == {PACKAGED} for files in changed.values())
        if changed and (on_change or _ask(outdated, is_update)) == "replay":
            aside = self._journal.set_aside(line.encode() for line in self._lines(outdated=True))
            self._journal.replace(self._lines(outdated=False))
            note(f"replaying {count(outdated, 'game')}; the old ones are kept in {aside}")

    def _lines(self, *, outdated: bool) -> Iterator[str]:
        for game, seats in self._recorded():
            if bool(self._changes(game, seats)) == outdated:
                yield encode_whole(game)

    def _count(self, standings: Standings, games: int) -> None:
        gone: set[str] = set()
        for game, seats in self._recorded():
            self.taken_numbers.add(game["number"])
            gone |= {game[x] for x, seat in zip(("p1", "p2"), seats, strict=True) if seat is None}
            number, first, second = meeting_of(seated := game | {"seats": seats})
            is_second_of_pair = (number, second, first) in standings.played
            if None not in seats and 2 * number - 1 + is_second_of_pair <= games:
                self._check_contest(game, seats)
                standings.add(seated)
        if gone:
            note(f"No longer entered, so their games are not counted: {', '.join(sorted(gone))}")
        if standings.played:
            note(f"resuming after {len(standings.played)} games")


def _ask(outdated: int, is_update: bool) -> str:
    """An update of plyline itself stops no script."""
    news = f"{count(outdated, 'game')} in the file came before the change"
    remedy = "Give --changed replay to play only those again"
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print(f"{news}. Replay only those? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return "replay"
    if is_update:
        note(f"{news}, and still count. {remedy}.")
        return "keep"
    raise InputError(f"{news}. {remedy}, or --changed keep to count them.")
