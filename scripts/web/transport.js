// Carries protocol lines to an engine in a Web Worker and back. On the static site it stands in for
// the page's own transport.js, which describes `connect`.

export function connect(onLine, onEnd, onLoading = () => {}) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  let token = null;

  /** A worker that is too busy to get a `stop` can still see that its token was revoked. */
  function renewToken() {
    if (token) URL.revokeObjectURL(token);
    token = URL.createObjectURL(new Blob());
    worker.postMessage({ token });
  }

  function end(reason) {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    onEnd(reason);
  }

  worker.onmessage = ({ data }) => {
    if (typeof data === "string") data.split("\n").forEach((line) => onLine(line));
    else if (data.end) end(data.end);
    else onLoading(data.loading);
  };
  worker.onerror = () => end("The engine could not be started.");
  renewToken();
  return (line) => {
    worker.postMessage(line);
    if (/^\s*stop\s*(#|$)/im.test(line)) renewToken();
  };
}
