"""The standings as one web page: ranking, crosstable and forfeits."""

from xml.etree.ElementTree import Element

from plyline.jobs.journal import Record
from plyline.match.standings import Standings
from plyline.match.text_report import points, ranking_table, remarks
from plyline.reports.page import Page, add, add_section, add_table
from plyline.reports.wording import FORFEIT_REASONS, LAST_LINES, count, terms_of_play

_MOST_OPEN_SECTIONS = 3
_TERMS = {
    "Points": "A win is worth 1 and a draw 0.5. The ranking goes by the share of all possible "
    "points, and equal shares have the same rank.",
    "Forfeit": f"A loss by a player's own fault. {FORFEIT_REASONS} "
    "If neither player can be started, both lose.",
    "Elo": "The share of points as a difference in strength from the opponents met. +100 is 64% "
    "and +200 is 76%. It is unbounded (inf) for one who took all points or none.",
    "95% interval": "The range in which the true Elo probably lies. It narrows with more games.",
    "Ply": "One player's move. Each opening is played twice, with the colours swapped.",
}
# Rows of fixed cells, and not a table's layout, so a browser lays out only those in sight.
# The frame is the last child only while it loads, when drawing it again and again would be slow.
_STYLE = """
.frame { max-height: 85vh; width: fit-content; max-width: 100% }
.frame:last-child { display: none }
.cross, .cross tbody { display: block; width: max-content; font-size: 13px; line-height: 1.5rem }
.cross tr { display: flex; height: 1.5rem; content-visibility: auto }
.cross tr:first-child { position: sticky; top: 0; z-index: 1; content-visibility: visible }
.cross :is(td, th) { flex: none; width: var(--cell); padding: 0; text-align: center;
  border: solid Canvas; border-width: 0 1px 1px 0 }
.cross th { background: Canvas }
.cross th:first-child { position: sticky; left: 0; width: min(var(--name), 40vw);
  text-align: left; overflow: hidden; text-overflow: ellipsis }
.cross tr:hover th:first-child { text-decoration: underline }
.up { background: #1f6fd055 } .down { background: #e8873a44 } .even { background: #8882 }
.self { background: #8887 } .forfeit { text-decoration: underline dotted; font-style: italic }
"""


def render(standings: Standings, settings: Record) -> str:
    facts = [count(len(standings.names), "player"), count(len(standings.played), "game")]
    facts += terms_of_play(settings)
    if settings["clock"]:
        facts.append("{:g} s a game and {:g} s a move".format(*settings["clock"]))
    facts += [f"openings: {settings['openings']}", f"seed {settings['seed']}"]
    page = Page(f"Match: {settings['game']}", "; ".join(facts), _STYLE)
    add(page.body, "h2", "Ranking")
    add_table(page.body, ranking_table(standings), texts=(1,))
    for remark in remarks(standings):
        add(page.body, "p", remark)
    _add_crosstable(page.body, standings)
    _add_forfeits(page.body, standings)
    page.add_terms(_TERMS | LAST_LINES)
    return str(page)


def _add_crosstable(body: Element, standings: Standings) -> None:
    add(body, "h2", "Crosstable")
    legend = (
        "The points that each row's player took from each column's: blue if more than it gave, "
        "orange if fewer, and dotted if it forfeited. Columns are numbered like the rows."
    )
    add(body, "p", legend, class_="soft")
    names, order = standings.names, [seat for _, seat in standings.ranking()]
    digits = max(len(points(standings.tally(a, b))) for a in order for b in order)
    letters = min(max(map(len, names)), 24)
    widths = f"--cell: {9 * max(digits, 3) + 3}px; --name: {9 * letters + 45}px"
    table = add(add(body, "div", class_="scroll frame"), "table", class_="cross", style=widths)
    heading = add(table, "tr")
    add(heading, "th")
    for place, seat in enumerate(order, 1):
        add(heading, "th", str(place), scope="col", title=names[seat])
    for place, seat in enumerate(order, 1):
        row = add(table, "tr")
        add(row, "th", f"{place} {names[seat]}", scope="row", title=names[seat])
        for other in order:
            tally = standings.tally(seat, other)
            if not tally.played:
                add(row, "td", class_="self" if other == seat else "")
                continue
            lead = tally.points - standings.tally(other, seat).points
            kind = "up" if lead > 0 else "down" if lead else "even"
            kind += " forfeit" if tally.forfeits else ""
            losses, draws, wins = tally.games
            title = f"against {names[other]}: +{wins} ={draws} -{losses}"
            add(row, "td", points(tally), class_=kind, title=title)


def _add_forfeits(body: Element, standings: Standings) -> None:
    if standings.first_forfeits:
        add(body, "h2", "Forfeits")
    is_open = len(standings.first_forfeits) <= _MOST_OPEN_SECTIONS
    for (seat, reason), (number, first) in sorted(standings.first_forfeits.items()):
        games = count(standings.forfeit_counts[seat, reason], "game")
        section = add_section(body, standings.names[seat], f"{games} ({reason})", is_open)
        add(section, "p", f"First in game {number}: {first.detail}")
        if first.last_lines:
            add(section, "pre", "\n".join(first.last_lines))
