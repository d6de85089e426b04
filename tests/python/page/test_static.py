"""What is particular to the static site: the engine in a worker, its downloads, and use offline."""

import os
import re
import shutil
import subprocess

import pytest

from support import PATIENCE, wait_until

from .host import Host
from .visitor import STATIC_SITE, Visitor

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not STATIC_SITE, reason="PLYLINE_SITE names no static site"),
]

NETWORK, BOOK = "connect4-network", "7x6-book"
EXACT = ["L20", "L21", "draw", "W21", "draw", "L21", "L20"]

# Sends one command at a time, and again if it lacked files.
CONVERSE = """async (commands) => {
    const { Dialogue } = await import("./dialogue.js");
    const [lines, transcript] = [[], []];
    const dialogue = new Dialogue({ onLine: (line, wasSent) => wasSent || lines.push(line) });
    const ask = (command) => dialogue.request([command, "query game"], "response c");
    for (const command of commands) {
        await ask(command).catch(async (error) => {
            if (!error.code) throw error;
            if (!error.files) return;
            await Promise.all(error.files.map(dialogue.connection.fetch));
            lines.length = 0;
            await ask(command);
        });
        transcript.push(...lines.splice(0));
    }
    return transcript;
}"""


@pytest.fixture
def host(tmp_path):
    shutil.copytree(STATIC_SITE, tmp_path / "board")
    with Host(tmp_path) as host:
        yield host


@pytest.fixture
def user(browser, host, expect):
    """A visitor with nothing in the browser's stores."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield Visitor(page, f"{host.address}board/", expect)
    assert not errors


def without_the_page(user, script, argument=None):
    user.page.goto(f"{user.site}icon.svg")
    return user.page.evaluate(script, argument)


def untimed(lines):
    timeless = (re.sub(r" (nps|time) \d+", "", line) for line in lines)
    return [line for line in timeless if not line.startswith(("info nodes", "Time", "Nodes/"))]


def test_the_worker_answers_as_the_program_does(user):
    commands = [
        *["ugi", "setoption name Seed value 1", "setoption name Book value false", "d", "eval"],
        *["go depth 5", "newgame 3", "solve all", "newgame connect4", "move 3 9", "move 3"],
        *["eval", "scores 4", "go nodes 20000", "move 3 3 3 3 2 4 4 4 1", "solve all"],
        *["setoption name Threads value 1", "setoption name Level value 3", "go nodes 5000"],
        *['read text "id,moves\\n1,d1 d2"', "query view", "bench"],
    ]
    text = "".join(f"{command}\nquery game\n" for command in commands)
    words = [os.environ["PLYLINE_ENGINE"]]
    native = subprocess.run(words, input=text, capture_output=True, text=True, timeout=PATIENCE)
    too_much = ["setoption name Hash value 5000", "go depth 2"]
    replies = untimed(without_the_page(user, CONVERSE, commands + too_much))
    expected = untimed(native.stdout.splitlines())
    assert replies[: len(expected)] == expected
    assert replies[len(expected)].startswith("info string error memory")
    assert re.fullmatch(r"bestmove \d", replies[-2])


@pytest.mark.parametrize("can_suspend", [True, False])
def test_stop_ends_the_work_before_it_and_none_after_it(user, host, can_suspend):
    if not can_suspend:
        worker = host.folder / "board" / "worker.js"
        worker.write_text("delete WebAssembly.Suspending;" + worker.read_text("utf-8"), "utf-8")
    script = """async () => {
        const { Engine } = await import("./client.js");
        const [engine, answers] = [await Engine.start("connect4 12x12"), [crossOriginIsolated]];
        for (let round = 0; round < 2; round++) {
            const work = [engine.solve({ onInfo: () => engine.stop() }), engine.scores(100)];
            const [{ verdict }, scores] = await Promise.all(work);
            answers.push([verdict.outcome, scores, (await engine.perft(5))[0]]);
        }
        const endless = engine.analyse(null, { game: "connect4 3x3 connect 3" });
        for await (const _ of endless) break;
        return [...answers, (await endless.wait()).move !== null];
    }"""
    assert without_the_page(user, script) == [False, *[["unknown", {}, 12**4]] * 2, True]


def test_a_text_larger_than_the_queue_is_read_whole(user):
    script = """async () => {
        const { Engine } = await import("./client.js");
        const text = `#${"-".repeat(900_000)}\\n`.repeat(15) + "3 4";
        return (await Engine.start("connect4")).read(text, { format: "moves" });
    }"""
    (record,) = without_the_page(user, script)
    assert (record["line"], record["moves"]) == (16, "3 4")


def test_nothing_but_thinking_waits_for_a_slow_file(user, host, expect):
    host.trouble = {NETWORK: "slow", BOOK: "slow"}
    user.visit(analysis="on")
    user.sees("#loading", re.compile(r"Fetching the engine's network: [1-9]\d*% of"))
    for moves in ("3", "3 4"):
        user.move(moves[-1])
        user.sees_moves(moves)
    user.paste("0 1 2")
    user.sees_moves("0 1 2")
    user.tab("new")
    user["#new-game"].click()
    user.sees_moves("")
    assert not any(BOOK in path for path in host.asked)

    user.visit(analysis="on")
    del host.trouble[NETWORK]
    user.sees("#loading", "Fetching the opening book")
    expect(user["#board .value"]).to_have_count(7)
    del host.trouble[BOOK]
    expect(user["#board .value"]).to_have_text(EXACT)
    expect(user["#loading"]).to_have_text("")


def test_a_move_waits_for_the_book_of_a_proof_and_no_other_is_fetched(user, host, expect):
    host.trouble = {"9x6-book": "slow"}
    user.visit(game="connect4 9x6", p2=10, analysis="on")
    user.move("3")
    user.sees("#loading", "Fetching the opening book")
    user.sees_moves("3")
    host.trouble = {}
    expect(user["#moves b"]).to_have_count(2)
    expect(user["#board .value"]).to_have_text([re.compile(r"L\d+")] * 9)
    assert all("9x6" in path for path in host.asked if "book" in path)


@pytest.mark.parametrize("trouble", ["stall", "drop", "damage", "refuse"])
def test_a_download_in_trouble_is_named_and_can_be_retried(user, host, expect, trouble):
    host.trouble = {NETWORK: trouble}
    user.visit(p2=5)
    user.move("3")
    news = "has stalled at" if trouble == "stall" else "failed"
    user.sees("#loading", f"The download of the engine's network {news}")
    user.sees_moves("3")
    expect(user["#alert"]).to_be_hidden()
    host.trouble = {}
    user["#retry"].click()
    expect(user["#moves b"]).to_have_count(2)
    expect(user["#loading"]).to_have_text("")


def test_a_puzzle_is_not_given_up_for_a_lost_connection(user, host):
    host.trouble = {NETWORK: "drop"}
    user.visit()
    user.tab("puzzles")
    user["#difficulty"].select_option("1")
    user["#new-puzzle"].click()
    user.sees("#loading", "failed")
    assert "No win" not in user["#puzzle-remark"].text_content()
    host.trouble = {}
    user["#retry"].click()
    user.sees("#status", "to move and win in 1")


def test_an_engine_that_can_not_be_fetched_is_reported_and_tried_again(user, host, expect):
    host.trouble = {"engine-": "refuse"}
    user.page.clock.install()
    user.page.goto(f"{user.site}#v=2&moves=3+3")
    user.sees("#alert", "The engine could not be loaded")
    expect(user["#undo"]).to_be_hidden()
    host.trouble = {"engine-": "stall"}
    user["#restart"].click()
    user.sees("#loading", "The download of the engine has stalled")
    user.page.clock.fast_forward("01:00")
    user.sees("#alert", "it stalled")
    host.trouble = {}
    user["#restart"].click()
    user.sees_moves("3 3")


def await_stores(user, host):
    """Until the page is served from its store, and the engine and all weights are in theirs."""
    wanted = [file for file in host.folder.glob("board/*.bin") if "book" not in file.name]
    script = """async (names) => {
        const kept = await Promise.all(names.map((name) => caches.match(name)));
        return kept.every(Boolean) && navigator.serviceWorker.controller?.state === "activated";
    }"""
    wait_until(lambda: user.page.evaluate(script, [file.name for file in wanted]))


def test_after_one_visit_every_game_can_be_played_offline(user, host, expect):
    user.visit()
    await_stores(user, host)
    assert not any("book" in path for path in host.asked)
    host.server_close()
    if user.page.context.browser.browser_type.name == "chromium":
        user.page.context.new_cdp_session(user.page).send("Network.clearBrowserCache")

    for game, move in [("checkers 5", "0,1-1,1"), ("connect4", "3")]:
        user.page.goto("about:blank")
        user.visit(game=game, p2=10)
        user.move(move)
        expect(user["#moves b"]).to_have_count(2)
    user.sees("#loading", "The download of the opening book failed")


def test_a_new_build_replaces_the_stored_one(user, host, expect):
    user.visit()
    await_stores(user, host)
    index, worker = (host.folder / "board" / name for name in ("index.html", "service-worker.js"))
    index.write_text(index.read_text("utf-8").replace("<body", "<body data-new"), "utf-8")
    worker.write_text(worker.read_text("utf-8").replace('BUILD = "', 'BUILD = "new'), "utf-8")
    before = set(user.page.evaluate("caches.keys()"))
    user.page.reload()
    wait_until(lambda: before - set(user.page.evaluate("caches.keys()")))
    user.page.reload()
    expect(user["body[data-new] #board .cell"].first).to_be_attached()

    worker.unlink()
    user.page.reload()
    wait_until(
        lambda: user.page.evaluate("navigator.serviceWorker.getRegistration().then((it) => !it)")
    )
