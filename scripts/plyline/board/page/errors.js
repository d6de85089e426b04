// @ts-check
// The ways in which a call to the engine can fail.

/** The base of every error that the client throws on purpose. */
export class PlylineError extends Error {
  name = "PlylineError";
}

/** An argument can't be used. Nothing has changed. */
export class InputError extends PlylineError {
  name = "InputError";
}

/** The engine refused a call. It is still usable, and nothing has changed. */
export class EngineError extends PlylineError {
  name = "EngineError";

  /**
   * @param {string} code One of the protocol's, or `download` for a file that could not be fetched.
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The engine could not be started, was lost, or has been closed. */
export class EngineDied extends PlylineError {
  name = "EngineDied";
}
