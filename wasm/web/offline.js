// A site's service worker. It keeps one whole build, and serves that before the network.
// site.py puts BUILD and FILES above this. FILES gives the digests of those that must be exact.

// Several sites may share an origin.
const PREFIX = `facedown ${registration.scope} `;
const CACHE = PREFIX + BUILD;

addEventListener("install", (event) => event.waitUntil(keepAll()));
addEventListener("message", (event) => event.waitUntil(takeOver()));
addEventListener("activate", (event) => event.waitUntil(dropOlder().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

/** If one file fails, the browser goes on with the build that it has, and tries at the next visit. */
async function keepAll() {
  const isNew = !(await caches.has(CACHE));
  const cache = await caches.open(CACHE);
  const keep = async (name) => cache.put(name, await obtain(name));
  const outcomes = await Promise.allSettled(Object.keys(FILES).map(keep));
  const failure = outcomes.find(({ status }) => status === "rejected");
  if (!failure) return;
  if (isNew) await caches.delete(CACHE);
  throw failure.reason;
}

async function obtain(name) {
  const get = (cache) => fetch(name, { cache, integrity: FILES[name] });
  // A pack is named by its contents, so any sound copy will do. The rest may be stale.
  const response = name.endsWith(".pack")
    ? ((await caches.match(name)) ?? (await get("force-cache").catch(() => get("reload"))))
    : await get("no-cache");
  if (!response.ok) throw new Error(`${name} gave HTTP ${response.status}`);
  // Some hosts redirect index.html, and a page may not be given a redirected answer.
  return response.redirected ? new Response(response.body, response) : response;
}

/** A page asks as it loads. Any other that is open may still want the files of its own build. */
async function takeOver() {
  const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const ours = pages.filter(({ url }) => new URL(".", url).href === registration.scope);
  if (ours.length <= 1) skipWaiting();
}

/** They come in the order of their making, and a later one may be filling. */
async function dropOlder() {
  for (const name of await caches.keys()) {
    if (name === CACHE) break;
    if (name.startsWith(PREFIX)) await caches.delete(name);
  }
}

async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname.replace(/\/$/, "/index.html");
  const kept = await caches.match(url, { cacheName: CACHE, ignoreVary: true }).catch(() => {});
  return kept ?? fetch(request);
}
