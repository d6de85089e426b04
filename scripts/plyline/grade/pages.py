"""A page for each student, which names no one else."""

import re
from pathlib import Path

from plyline.client.engine import Engine
from plyline.grade import html_report, scores_report
from plyline.jobs.journal import Record
from plyline.reports.files import write_text
from plyline.reports.page import Page, add, add_table
from plyline.reports.wording import LAST_LINES

_LONGEST_NAME = 60


def write_pages(folder: Path, judge: Engine, moves: Record, scores: Record | None) -> None:
    scored = {player["name"]: player for player in scores["players"]} if scores else {}
    taken: set[str] = set()
    for player in moves["players"]:
        page, terms = Page(player["name"], judge.game.title), html_report.TERMS | LAST_LINES
        if scores:
            own = scored[player["name"]]
            add(page.body, "h2", f"Look-ahead scores, on {scores['settings']['positions']} boards")
            table = scores_report.table(scores | {"players": [own]})
            add_table(page.body, [row[2:] for row in table], texts=())
            scores_report.add_differences(page.body, judge, own)
            terms = scores_report.TERMS | terms
        add(page.body, "h2", "Moves, against perfect play")
        html_report.add_player(page.body, judge, player, moves)
        page.add_terms({term: text for term, text in terms.items() if term != "Rank"})

        stem = re.sub(r"[^\w ()'-]", "_", player["name"])[:_LONGEST_NAME]
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        write_text(folder / f"{stem}.html", str(page))
