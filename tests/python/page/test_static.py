"""What is particular to the static site: the protocol in a worker, and the order of downloads."""

import os
import re
import subprocess

import pytest

from support import PATIENCE, wait_until

from .visitor import STATIC_SITE, Visitor

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not STATIC_SITE, reason="PLYLINE_SITE names no static site"),
]

CONNECT = """async () => {
    const { connect } = await import("./transport.js");
    Object.assign(window, { lines: [], loading: null });
    const note = (line) => lines.push(line);
    window.send = connect(note, note, (news) => (loading = news));
}"""


class Worker:
    """An engine without the page."""

    def __init__(self, page, site):
        self.page = page
        page.goto(f"{site}icon.svg")
        page.evaluate(CONNECT)

    def send(self, *commands):
        self.page.evaluate("(commands) => commands.forEach((line) => send(line))", commands)

    def until(self, closing):
        """Takes the replies up to the first that starts so."""
        take = """(closing) => {
            const end = lines.findIndex((line) => line.startsWith(closing));
            return lines.splice(0, end + 1);
        }"""
        return wait_until(lambda: self.page.evaluate(take, closing))


@pytest.fixture
def tab(browser):
    """A page with nothing in its cache, whose downloads can be held up."""
    context = browser.new_context(reduced_motion="reduce")
    context.set_default_timeout(PATIENCE * 1000)
    yield context.new_page()
    context.close()


def hold(tab, pattern):
    """The list that the requests which match will wait in."""
    held = []
    tab.context.route(re.compile(pattern), lambda route: held.append(route))
    return held


def release(tab, held):
    wait_until(lambda: tab.evaluate("1") and held)
    held.pop().continue_()


def native(commands):
    words, text = [os.environ["PLYLINE_ENGINE"]], "\n".join(commands)
    done = subprocess.run(words, input=text, capture_output=True, text=True, timeout=PATIENCE)
    return done.stdout.splitlines()


def untimed(lines):
    timeless = (re.sub(r" (nps|time) \d+", "", line) for line in lines)
    return [line for line in timeless if not line.startswith(("info nodes", "Time", "Nodes/"))]


def test_the_worker_answers_as_the_program_does(tab, site):
    commands = [
        *["ugi", "setoption name Seed value 1", "setoption name Book value false", "d", "eval"],
        *["go depth 5", "newgame 3", "solve all", "newgame connect4", "move 3 9", "go", "move 3"],
        *["eval", "scores 4", "go nodes 20000", "move 3 3 3 3 2 4 4 4 1", "solve all", "é"],
        *["setoption name Threads value 1", "setoption name Level value 3", "go nodes 5000"],
        *['read text "id,moves\\n1,d1 d2"', "query threats", "bench"],
    ]
    worker = Worker(tab, site)
    worker.send(*commands)
    assert untimed(worker.until("Nodes searched")) == untimed(native(commands))
    worker.send("setoption name Threads value 4", "setoption name Hash value 5000", "go depth 2")
    replies = worker.until("bestmove")
    assert replies[0].startswith("info string error memory")
    assert replies[-1] != "bestmove (none)"
    worker.send("quit", "isready")
    assert worker.until("The engine has stopped") == ["The engine has stopped."]


def test_commands_are_heard_during_work(tab, site):
    if not tab.evaluate("'Suspending' in WebAssembly"):
        pytest.skip("this browser hears only `stop` during work")
    worker = Worker(tab, site)
    for game in ("connect4 12x12", "connect4 3x3 connect 3"):
        worker.send(f"newgame {game}", "go infinite")
        worker.until("info depth")
        worker.send("isready")
        assert not any(line.startswith("bestmove") for line in worker.until("readyok"))
        worker.send("query p1turn")
        assert worker.until("response")[-2].startswith("bestmove")
    worker.send("go ponder nodes 1")
    worker.until("info")
    worker.send("ponderhit")
    worker.until("bestmove")


@pytest.mark.parametrize("can_suspend", [True, False])
def test_stop_ends_the_work_before_it_and_none_after_it(tab, site, can_suspend):
    if not can_suspend:
        code = "delete WebAssembly.Suspending;" + (STATIC_SITE / "worker.js").read_text("utf-8")
        answer = {"body": code, "content_type": "text/javascript"}
        tab.context.route("**/worker.js", lambda route: route.fulfill(**answer))
    worker = Worker(tab, site)
    assert not tab.evaluate("crossOriginIsolated")
    for _ in range(2):
        worker.send("newgame connect4 12x12", "solve")
        worker.until("info nodes")
        worker.send("scores 100", "go infinite", "stop", "go perft 6")
        replies = [line for line in worker.until("Nodes searched") if not line.startswith("info")]
        assert replies[0].startswith("solution unknown")
        assert replies[1] == "scores"
        assert re.fullmatch(r"bestmove \d+", replies[2])
        assert replies[-1] == f"Nodes searched: {12**6}"


def test_a_text_larger_than_the_queue_is_read_whole(tab, site):
    worker = Worker(tab, site)
    send = """() => {
        for (let part = 0; part < 20; part++) send(`read part "#${"-".repeat(900_000)}\\\\n"`);
    }"""
    worker.send("newgame connect4")
    tab.evaluate(send)
    worker.send('read format moves text "3 4"')
    record, _ = worker.until("readok")
    assert '"line":21' in record


def test_work_waits_for_its_network_and_the_rules_do_not(tab, site):
    held = hold(tab, r"/connect4-\w+\.bin")
    worker = Worker(tab, site)
    commands = ["eval", "newgame connect4", "move 3 3 4", "query moves", "eval", "go depth 6"]
    worker.send(*commands)
    early = worker.until("response")
    tab.wait_for_timeout(300)
    assert tab.evaluate("lines") == []
    release(tab, held)
    assert untimed(early + worker.until("bestmove")) == untimed(native(commands))


def test_the_board_comes_first_then_the_reply_and_then_the_book(tab, site, expect):
    network, book = hold(tab, r"/connect4-\w+\.bin"), hold(tab, r"/book-\w+\.bin")
    fetched = set()
    tab.context.on("requestfinished", lambda request: fetched.add(request.url))
    user = Visitor(tab, site, expect)
    user.visit(p2=5)
    user.move("3")
    user.sees_moves("3")
    user.sees("#loading", "Fetching the Connect Four network")
    names = [url.removeprefix(site).partition("#")[0] or "index.html" for url in fetched]
    assert sum((STATIC_SITE / name).stat().st_size for name in names) < 1_500_000

    wait_until(lambda: tab.evaluate("1") and network)
    network.pop().fulfill(body=next(STATIC_SITE.glob("connect4-*")).read_bytes()[:-9])
    user.sees("#loading", "failed; trying again")
    user.sees_moves("3")
    release(tab, network)
    expect(user["#moves b"]).to_have_count(2)

    user.visit(analysis="on")
    user.sees("#loading", "Fetching the opening book")
    expect(user["#board .value"]).to_have_count(7)
    release(tab, book)
    expect(user["#board .value"]).to_have_text(["L20", "L21", "draw", "W21", "draw", "L21", "L20"])
    expect(user["#loading"]).to_have_text("")


def test_an_engine_that_can_not_be_fetched_is_reported_and_tried_again(tab, site, expect):
    tab.context.route("**/engine-*", lambda route: route.fulfill(status=503), times=1)
    tab.goto(f"{site}#v=2&moves=3+3")
    user = Visitor(tab, site, expect)
    user.sees("#alert", "The engine could not be loaded")
    expect(user["#undo"]).to_be_hidden()
    user["#restart"].click()
    user.sees_moves("3 3")
