"""What a person does at the page, and sees there."""

import os
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from support import wait_until

STATIC_SITE = Path(os.environ["PLYLINE_SITE"]).resolve() if os.environ.get("PLYLINE_SITE") else None


class Visitor:
    def __init__(self, page, site, expect):
        self.page, self.site, self._expect = page, site, expect

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def visit(self, **fields):
        """Opens an address, by default with a person on each side."""
        self.follow(urlencode({"v": 2, "p1": "human", "p2": "human"} | fields))

    def follow(self, address):
        if self.page.url.startswith(self.site):
            # In Firefox `goto` never ends if the page rewrites the address at once.
            self.page.evaluate("(address) => { location.hash = address; }", address)
        else:
            self.page.goto(f"{self.site}#{address}")
        self._expect(self["#board .cell"].first).to_be_attached()

    def sees(self, selector, text):
        self._expect(self[selector]).to_contain_text(text)

    def sees_position(self, fen):
        self._expect(self["#fen"]).to_have_value(fen)

    def sees_moves(self, moves):
        """The whole list, side lines and all, in the order shown."""
        self._expect(self["#moves b"]).to_have_text(moves.split())

    def moves(self):
        return self["#moves b"].all_text_contents()

    def address(self):
        return dict(parse_qsl(self.page.evaluate("location.hash")[1:]))

    def sees_address(self, **fields):
        wait_until(lambda: all(self.address().get(name) == fields[name] for name in fields))

    def square(self, name):
        return self[f'[data-square="{name}"]']

    def tab(self, name):
        self[f"#tab-{name}"].click()
        self._expect(self[f"#{name}-panel"]).to_be_visible()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def move(self, move):
        """Clicks a column, or a piece and then its square."""
        if "-" not in move:
            self[f'#board .target[data-square$=",{move}"]'].click()
            return
        origin, target = move.split("-")
        self[f'#board .playable[data-square="{origin}"]'].click()
        self.square(target).click()

    def enter(self, label, number):
        """Overwrites a field of the form for a new game. In Firefox `fill` would add to it."""
        self["#setup"].get_by_label(label).press("ControlOrMeta+a")
        self.type(*str(number))

    def paste(self, text):
        self.tab("open")
        self["#pasted"].fill(text)
        self["#pasted"].press("Enter")

    def sent(self, pattern):
        """The commands so far that match."""
        lines = self["#log .sent"].all_text_contents()
        return [line[2:] for line in lines if re.match(pattern, line[2:])]

    def sees_engine_wait(self):
        """The page offers the engine's move, and has not asked for it."""
        self._expect(self["#resume"]).to_be_visible()
        assert "thinking" not in self["#status"].text_content()
