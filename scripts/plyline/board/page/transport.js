// Carries protocol lines to an engine and back. No other file knows where the engine runs.

/**
 * Starts an engine. `onLine(text)` gets each line that it prints, and `onEnd(reason)` is called
 * once if it is lost. Returns the function that sends it a line, which may be used at once.
 *
 * An engine that runs in the browser also calls a third argument with a `{part, share}` for each of
 * its downloads that is under way. `share` is null after a failure.
 */
export function connect(onLine, onEnd) {
  const address = new URL("engine", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  const early = [];
  socket.onopen = () => early.splice(0).forEach((line) => socket.send(line));
  socket.onmessage = ({ data }) => onLine(data);
  socket.onclose = ({ reason }) => onEnd(reason || "The connection to the engine is lost.");
  return (line) => {
    if (socket.readyState === WebSocket.CONNECTING) early.push(line);
    else if (socket.readyState === WebSocket.OPEN) socket.send(line);
  };
}
