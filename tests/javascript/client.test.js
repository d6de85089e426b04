// The npm package from Node. test_npm.py runs this in a folder where the tarball is installed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Engine, EngineDied, InputError } from "plyline";

/** An engine for one test, and the files that it has loaded. */
async function start(context, game, settings = {}) {
  const loaded = [];
  const onDownloads = (list) => loaded.push(...list.filter(({ state }) => state === "arrived").map(({ file }) => file));
  const engine = await Engine.start(game, { onDownloads, ...settings });
  context.after(() => engine.close());
  return { engine, loaded };
}

const native = (...commands) =>
  execFileSync(process.env.PLYLINE_ENGINE, { input: commands.join("\n"), encoding: "utf8" });
const spelled = ({ outcome, plies }) => `${outcome} ${plies ?? ""}`.trim();

test("the answers are the native program's", async (context) => {
  const options = { Book: false, Seed: 1 };
  for (const [game, moves] of [
    ["connect4", "3 3 3 3 3 2 4 4 4 1 1 1 2 2"],
    ["checkers 3", "0,0-1,0"],
  ]) {
    const { engine } = await start(context, game, { options });
    await engine.setPosition(moves.split(" "));
    const setUp = [
      "setoption name Book value false",
      "setoption name Seed value 1",
      `newgame ${game}`,
      `move ${moves}`,
    ];
    const text = native(...setUp, "go nodes 5000", "solve all", "scores 3", "go perft 3", "eval", "query moves");
    const { move, info } = await engine.play({ nodes: 5000 });
    const solution = await engine.solve({ allMoves: true });
    const pairs = (record, spell) => Object.entries(record).map(([name, value]) => spell(name, value));
    const expected = [
      ` pv ${info.pv.join(" ")}\nbestmove ${move}\n`,
      pairs(solution.moves, (name, verdict) => `move ${name} ${spelled(verdict)}\n`).join(""),
      `solution ${spelled(solution.verdict)} nodes ${solution.nodes} `,
      `scores ${pairs(await engine.scores(3), (name, score) => `${name}=${score}`).join(" ")}\n`,
      pairs(await engine.perft(3), (name, count) => `${name}: ${count}\n`).join(""),
      `eval cp ${await engine.evaluate()}\n`,
      `response ${(await engine.legalMoves()).join(" ")}\n`,
    ];
    for (const part of expected) assert.ok(part && text.includes(part), `${part} is not in ${text}`);
  }
});

test("a file is loaded only by work that reads it", async (context) => {
  const { engine, loaded } = await start(context, "connect4");
  await engine.perft(2);
  assert.deepEqual(loaded.splice(0), ["engine.wasm"]);
  assert.equal(spelled((await engine.solve({ position: "3344" })).verdict), "win 3");
  await engine.play({ depth: 3 });
  await engine.play({ nodes: 100 }, { options: { Level: 3 } });
  await engine.play({ nodes: 100 }, { options: { Book: false } });
  await engine.play({ nodes: 100 }, { game: "connect4 5x4" });
  assert.ok(loaded.length && loaded.splice(0).every((file) => /connect4.*weights/.test(file)));
  assert.equal(spelled((await engine.solve()).verdict), "win 41");
  assert.deepEqual(loaded, ["games/connect4/book/7x6.book"]);
});

test("the book of a proof keeps a win from the first move to the last", async (context) => {
  const { engine, loaded } = await start(context, "connect4 8x7");
  for (let ply = 0; !(await engine.isOver()); ply++) {
    const legal = await engine.legalMoves();
    await engine.move(ply % 2 ? legal[(ply * 5) % legal.length] : (await engine.play({ nodes: 60_000 })).move);
  }
  assert.equal(await engine.result(), "p1win");
  const books = loaded.filter((file) => file.endsWith(".book"));
  assert.deepEqual(books, ["games/connect4/book/proved/8x7.book"]);
});

test("every game finds its weights", async (context) => {
  for (const { kind } of await (await start(context)).engine.games()) {
    const { engine } = await start(context, kind, { options: { Book: false } });
    assert.ok((await engine.legalMoves()).includes((await engine.play({ nodes: 2000 })).move));
    await assert.doesNotReject(engine.solve({ nodes: 2000 }));
  }
});

test("each form of a position gives the same board", async (context) => {
  const { engine } = await start(context, "connect4");
  const rows = [...Array(4).fill(Array(7).fill(0)), [0, 0, 0, 2, 2, 0, 0], [0, 0, 0, 1, 1, 0, 0]];
  const fen = "7/7/7/7/3OO2/3XX2 X";
  const setup = { start: "7/7/7/7/3O3/3X3 X", moves: ["44"] };
  for (const position of ["3344", "\ufeffd1 d2 e1 e2\r\n", [3, 3, 4, 4], ["d", "d", "4 4"], rows, fen, setup]) {
    await engine.setPosition(position);
    assert.equal((await engine.view()).fen, fen);
  }
  await engine.setOption("Notation", "one");
  await engine.undo();
  await engine.move(1);
  assert.deepEqual(engine.moves, ["5", "1"]);
  assert.equal((await engine.view()).fen, "7/7/7/7/3O3/O2XX2 X");
});

test("a refused call changes nothing", async (context) => {
  const { engine } = await start(context, "connect4");
  await engine.move(3, 3, 4, 4);
  for (const [call, error] of [
    [() => engine.move(2, 9), { code: "range" }],
    [() => engine.move(12), { code: "range" }],
    [() => engine.move("2\nquit"), { name: "EngineError" }],
    [() => engine.move("2 # 3"), { name: "EngineError" }],
    [() => engine.setPosition("0000000"), { code: "illegal" }],
    [() => engine.setPosition(3344), InputError],
    [() => engine.newGame("chess"), { code: "syntax" }],
    [() => engine.setOption("Level", 99), { code: "range" }],
    [() => engine.setOption("Colour", 1), InputError],
    [() => engine.analyse(null, { options: { Level: 99 } }).wait(), { code: "range" }],
    [() => engine.evaluate({ position: { start: "startpos", moves: ["9"] } }), { code: "range" }],
    [() => engine.play({ time: 5 }), InputError],
    [() => engine.solve({ nodes: Number.NaN }), InputError],
    [() => engine.play({}, { onInfo: () => JSON.parse("") }), SyntaxError],
  ]) {
    await assert.rejects(call, error, String(call));
    assert.equal(spelled((await engine.solve()).verdict), "win 3", String(call));
  }
  await assert.rejects(Engine.start("chess"), { code: "syntax" });
});

test("calls that overlap get their own answers, also while a file is awaited", async (context) => {
  const { engine } = await start(context, "connect4");
  const [, first, , second, many, lines] = await Promise.all([
    engine.setPosition("3344"),
    engine.solve(),
    engine.move(2),
    engine.solve(),
    engine.solveMany(["010101", [3, 3, 4, 4]]),
    engine.play({ depth: 2 }, { game: "connect4 5x4", options: { Player: "lookahead", Tiebreak: "right" } }),
    engine.newGame("checkers"),
  ]);
  const verdicts = [first, second, ...many].map(({ verdict }) => spelled(verdict));
  assert.deepEqual(verdicts, ["win 3", "loss 2", "win 1", "win 3"]);
  assert.equal(lines.move, "4");
  assert.equal((await engine.play({ depth: 2 }, { game: "connect4 5x4", options: { Player: "lookahead" } })).move, "0");
});

test("work can be stopped at any point, and the next call is right", async (context) => {
  const { engine } = await start(context, "connect4 12x12");
  const early = engine.play();
  engine.stop();
  await assert.rejects(early, { code: "download" });

  const stopped = await engine.solve({ onInfo: () => engine.stop() });
  assert.ok(stopped.verdict.outcome === "unknown" && stopped.atLeast && stopped.nodes > 0);
  const controller = new AbortController();
  const { signal } = controller;
  const calls = [
    engine.play({ depth: 99 }, { signal, onInfo: () => controller.abort("no") }),
    engine.solve({ signal }),
  ];
  for (const call of await Promise.allSettled(calls)) assert.equal(call.reason, "no");

  const analysis = engine.analyse();
  for await (const { depth } of analysis) if (depth === 2) engine.isOver();
  assert.match((await analysis.wait()).move, /^\d+$/);
  const many = engine.solveMany(["0", "1"]);
  engine.stop();
  assert.deepEqual(
    (await many).map(({ verdict }) => verdict.outcome),
    ["unknown", "unknown"],
  );
  assert.equal(spelled((await engine.solve({ position: [3, 3, 4, 4] })).verdict), "win 3");

  const lost = [engine.solve(), engine.view()].map((call) => assert.rejects(call, EngineDied));
  await Promise.all([engine.close(), ...lost]);
  await assert.rejects(engine.undo(), EngineDied);
});

test("an idle engine lets the program end", () => {
  const code = 'import { Engine } from "plyline"; console.log(await (await Engine.start("3")).isOver())';
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "-e", code], { encoding: "utf8" }), "false\n");
});
