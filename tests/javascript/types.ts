// Checked against the installed package, and never run.

import { Engine, EngineError, type Solution } from "plyline";

const engine = await Engine.start("connect4", { options: { Level: 3 } });
const solution: Solution = await engine.solve({ nodes: 100, position: [3, 3] });
const move: string | null = (await engine.play({ depth: 3 })).move;
for await (const info of engine.analyse()) console.log(info.pv[0], solution, move, new EngineError("", "").code);

// @ts-expect-error
await engine.play({ time: 5 });
// @ts-expect-error
await engine.solveMany([3344]);
// @ts-expect-error
(await engine.view()).board;
// @ts-expect-error
solution.verdict.outcome === "won";
