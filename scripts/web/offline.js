// @ts-check
// Keeps the static site for use without a network: the engine's files here, and the page's own through
// service-worker.js. A browser may offer no storage, or refuse it. The site then works online only.

import { FILES } from "./files.js";

const SERVICE_WORKER = new URL("service-worker.js", import.meta.url);

/** Other sites of the same host have stores of their own. */
const store = async () => caches.open(`plyline files ${new URL(".", import.meta.url)}`);
const doWithout = () => undefined;
let isInstalled = false;

/**
 * What to fetch before it is needed, smallest first. Books are large, and play does without them.
 * The first call also sees to the page, since the engine's code no longer needs the line.
 */
export function ahead() {
  if (!isInstalled) install().catch(doWithout);
  isInstalled = true;
  const weights = Object.keys(FILES).filter((file) => file.endsWith(".weights"));
  return weights.sort((a, b) => FILES[a].bytes - FILES[b].bytes);
}

/** @type {(url: URL) => Promise<ArrayBuffer | undefined>} */
export const load = (url) =>
  store()
    .then(async (cache) => (await cache.match(url))?.arrayBuffer())
    .catch(doWithout);

/** @type {(url: URL, bytes: ArrayBuffer) => Promise<void>} */
export const keep = (url, bytes) =>
  store()
    .then((cache) => cache.put(url, new Response(bytes)))
    .catch(doWithout);

async function install() {
  const [cache, current] = [await store(), Object.values(FILES).map(({ url }) => url.href)];
  for (const { url } of await cache.keys()) if (!current.includes(url)) await cache.delete(url);
  const registration = await navigator.serviceWorker.register(SERVICE_WORKER);
  // A browser would go on showing this site at an address that now has another.
  if ((await fetch(SERVICE_WORKER, { cache: "no-cache" })).status === 404) await registration.unregister();
}
