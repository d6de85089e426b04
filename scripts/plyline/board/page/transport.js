// @ts-check
// Carries protocol lines to the served board's engine and back. On the static site and in the npm
// package, scripts/web/transport.js takes this file's place. No other knows where the engine runs.

/**
 * @typedef {object} Download
 * @property {string} file `engine.wasm`, or the path of a `.weights` or `.book` file.
 * @property {"loading" | "stalled" | "failed" | "arrived"} state An arrival is told once.
 * @property {number} received
 * @property {number} bytes
 */

/**
 * @typedef {object} Handlers
 * @property {(line: string) => void} onLine
 * @property {(reason: string) => void} onEnd The engine is lost.
 * @property {(file: string) => void} onLack The work in hand would read a file that the engine has not been given.
 * @property {(downloads: Download[]) => void} onDownloads
 */

/**
 * @typedef {object} Connection The optional parts are for an engine in WebAssembly.
 * @property {(lines: string[], needsBooks: boolean) => void} send It may be used at once.
 * @property {() => unknown} close
 * @property {(file: string) => Promise<void>} [fetchIfQuick] As `fetch`, but it waits only for a small file.
 * @property {(file: string) => Promise<void>} [fetch] Resolves when the engine has the file.
 * @property {() => void} [retry]
 * @property {() => void} [rest] Until the next `send`, the engine keeps no program from ending.
 */

/** @type {(handlers: Handlers) => Connection} */
export function connect({ onLine, onEnd }) {
  const address = new URL("engine", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  /** @type {string[]} */
  const unsent = [];
  const flush = () => {
    if (socket.readyState === WebSocket.OPEN) for (const line of unsent.splice(0)) socket.send(line);
  };
  socket.onopen = flush;
  socket.onmessage = ({ data }) => onLine(data);
  socket.onclose = ({ reason }) => onEnd(reason || "The connection to the engine is lost.");
  return {
    send(lines) {
      unsent.push(...lines);
      flush();
    },
    close: () => socket.close(),
  };
}
