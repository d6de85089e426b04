"""A report as one HTML file with no script and no outside resource.

It is built as a tree of elements, so no name or output can be taken for markup.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from plyline.terminal import printable

_STYLE = """
:root { color-scheme: light dark; --line: #8884;
  --bad: light-dark(#c62b27, #ee6a66); --good: light-dark(#117a42, #35b06f) }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, h3, p, summary, .text { overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--line) }
.scroll, pre { overflow: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right; white-space: nowrap }
.list { min-width: 100% } .list td { border-top: 1px solid var(--line) }
.text { text-align: left } td.text { white-space: normal; min-width: 7rem }
dl { display: grid; grid-template-columns: fit-content(30%) 1fr; gap: .3rem 1rem }
dt { font-weight: 600 } dd { margin: 0 }
details { border-bottom: 1px solid var(--line); padding: .4rem 0 }
summary { cursor: pointer; font-weight: 600 }
.grid { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr)) }
.pair { display: flex; flex-wrap: wrap; gap: 0 2rem; margin: 1rem 0 }
.pair > div { flex: 1 1 18rem; min-width: 0 } .pair .list { min-width: 0 }
figure svg { max-width: 100% }
figure { margin: 0 } figcaption { font-size: 13px } .soft { opacity: .7; font-weight: 400 }
.bad { color: var(--bad) } .good { color: var(--good) }
code { user-select: all }
pre { background: #8882; padding: .6rem; font-size: 12px }
text { fill: currentColor }
"""


class Page:
    def __init__(self, title: str, subtitle: str, style: str = "") -> None:
        self._root = Element("html", lang="en")
        head, self.body = add(self._root, "head"), add(self._root, "body")
        add(head, "meta", charset="utf-8")
        add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
        policy = "default-src 'none'; style-src 'unsafe-inline'"
        add(head, "meta", http_equiv="Content-Security-Policy", content=policy)
        add(head, "title", title)
        add(head, "style", _STYLE + style)
        add(self.body, "h1", title)
        add(self.body, "p", subtitle, class_="soft")

    def add_terms(self, terms: Mapping[str, str]) -> None:
        add(self.body, "h2", "Terms")
        glossary = add(self.body, "dl")
        for term, meaning in terms.items():
            add(glossary, "dt", term)
            add(glossary, "dd", meaning)

    def __str__(self) -> str:
        return f"<!doctype html>\n{tostring(self._root, encoding='unicode', method='html')}\n"


def add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    """An attribute's `_` stands for `-`, and may follow a keyword, as in `class_`."""
    named = {
        name.rstrip("_").replace("_", "-"): printable(str(value))
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, named)
    element.text = printable(text)
    return element


def add_table(parent: Element, rows: Sequence[Sequence[Any]], texts: Sequence[int] = (0,)) -> None:
    """The first row has the headings. The columns in `texts` hold words, the others figures."""
    table = add(add(parent, "div", class_="scroll"), "table", class_="list")
    for index, cells in enumerate(rows):
        row = add(table, "tr")
        for column, cell in enumerate(cells):
            element = add(row, "td" if index else "th", str(cell))
            if column in texts:
                element.set("class", "text")


def add_section(parent: Element, title: str, remark: str, is_open: bool) -> Element:
    """A part that can be folded, so that a page of 200 players stays short."""
    section = add(parent, "details", **({"open": ""} if is_open else {}))
    add(add(section, "summary", f"{title} "), "span", remark, class_="soft")
    return section
