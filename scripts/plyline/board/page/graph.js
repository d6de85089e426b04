// The first player's share of the points after each move. Proofs are solid, and estimates hollow.

import { goTo } from "./actions.js";
import { byId, classes, show, svg } from "./dom.js";
import { on } from "./loop.js";
import { reviewed } from "./mistakes.js";
import { state } from "./state.js";
import { percent, standing } from "./values.js";

const BOX = { left: 20, width: 272, top: 9, height: 66 };

const pliesAcross = (line) => Math.max(line.length - 1, 10);

export function drawGraph(current) {
  const { left, width, top, height } = BOX;
  const { sides } = current.game;
  const line = current.end.path;
  const xOf = ({ ply }) => left + (width * ply) / pliesAcross(line);
  const points = line.flatMap((node) => {
    const value = (state.analysis === "review" && reviewed(node, 0)) || standing(node, 0);
    return value ? [{ node, ...value, x: xOf(node), y: top + height * (1 - value.share) }] : [];
  });
  const segments = points.slice(1).map((to, index) => {
    const from = points[index];
    return svg("path", {
      class: classes({ curve: true, proven: from.proven && to.proven }),
      d: `M${from.x} ${from.y}L${to.x} ${to.y}`,
    });
  });
  const dots = points.map(({ node, share, proven, x, y }) => {
    const mistake = state.analysis === "review" && node.review.mistake;
    const r = mistake ? 4 : Math.min(2.5, width / pliesAcross(line) / 2);
    const title = `After ply ${node.ply}, ${sides[0]} has ${percent(share)} (${proven ? "proved" : "an estimate"})`;
    return svg("circle", { class: classes({ proven, mistake }), cx: x, cy: y, r }, svg("title", {}, title));
  });
  show(
    "graph",
    svg("text", { x: 5, y: top + 4 }, sides[0]),
    svg("text", { x: 5, y: top + height + 2 }, sides[1]),
    svg("path", { class: "axis", d: `M${left} ${top + height / 2}h${width}` }),
    svg("path", { class: "cursor", d: `M${xOf(current)} 0v${2 * top + height}` }),
    svg("g", {}, segments),
    svg("g", {}, dots),
  );
}

on("graph", "click", ({ clientX }) => {
  const line = state.node.end.path;
  const box = byId("graph").getBoundingClientRect();
  const x = ((clientX - box.left) / box.width) * byId("graph").viewBox.baseVal.width;
  const ply = Math.round(((x - BOX.left) / BOX.width) * pliesAcross(line));
  goTo(line[Math.max(0, Math.min(line.length - 1, ply))]);
});
