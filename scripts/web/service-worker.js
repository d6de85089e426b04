// @ts-check
// Serves the page's own files from the browser's store, all of one build. build.py puts `BUILD` and
// `PAGE` ahead of this text, so a new build is a new worker, which the next visit after it gets.

const worker = /** @type {any} */ (globalThis);
const { scope } = worker.registration;
const PREFIX = `plyline page ${scope} `;

async function install() {
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(PAGE.map((name) => new Request(name, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== PREFIX + BUILD) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {{request: Request, respondWith: (response: Promise<Response>) => void}} event */
function answer(event) {
  const path = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  if (!PAGE.some((name) => new URL(name, scope).href === path)) return;
  event.respondWith(
    caches.match(path, { cacheName: PREFIX + BUILD, ignoreVary: true }).then((kept) => kept ?? fetch(event.request)),
  );
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = answer;
