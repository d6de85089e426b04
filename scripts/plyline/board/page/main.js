// Joins the parts of the page, and starts the engine.

import * as analysis from "./analysis.js";
import * as editor from "./editor.js";
import { Engine } from "./client.js";
import * as history from "./history.js";
import { downloadNews } from "./downloads-note.js";
import { logLine } from "./log.js";
import * as lookahead from "./lookahead.js";
import { attempt, draw, on, parts, refresh, showAlert } from "./loop.js";
import * as moves from "./moves.js";
import * as opener from "./opener.js";
import * as players from "./players.js";
import * as puzzles from "./puzzles.js";
import * as review from "./review.js";
import * as rules from "./rules.js";
import * as setup from "./setup.js";
import * as sharing from "./sharing.js";
import { state } from "./state.js";
import * as status from "./status.js";
import * as table from "./table.js";
import * as tabs from "./tabs.js";
import * as why from "./why.js";

const onDownloads = downloadNews(analysis.lookAgain, () => {
  state.engine.retry();
  refresh();
});

function startEngine() {
  const onEnd = (reason) => {
    onDownloads([]);
    showAlert(state.game ? `${reason} The game is kept.` : reason);
    draw();
  };
  state.engine = new Engine({ onLine: logLine, onEnd, onDownloads, waitForBooks: false });
  showAlert("");
  return state.game ? refresh() : history.followAddress();
}

// A later part draws over an earlier one, and gets the engine after it.
parts.push(history, table, status, players, puzzles, why, review, lookahead, editor, rules, analysis);
parts.push(moves, setup, opener, sharing, tabs);
on("restart", "click", startEngine);
on("dismiss", "click", () => showAlert(""));
attempt(startEngine);
