// build.py writes files.js.

/** The engine's code, weights and books by their names, each with its size as downloaded. */
export const FILES: Record<string, { url: URL; bytes: number }>;

/** Null in the npm package, which stores nothing in a browser. */
export const offline: typeof import("./offline.js") | null;

declare global {
  /** In service-worker.js: a digest of the page's files, and their addresses. */
  const BUILD: string;
  const PAGE: string[];
}
