// A site's service worker. It keeps one whole build, and serves that before the network.
// site.py puts BUILD and FILES above this.

// Several sites may share an origin.
const PREFIX = `facedown ${registration.scope} `;
const CACHE = PREFIX + BUILD;

addEventListener("install", (event) => event.waitUntil(keepAll().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(dropOthers().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

async function keepAll() {
  const cache = await caches.open(CACHE);
  await Promise.all(
    FILES.map(async (name) => {
      // A pack is named by its contents, so any copy will do. The rest may be stale.
      const isPack = name.endsWith(".pack");
      const response =
        (isPack && (await caches.match(name))) ||
        (await fetch(name, { cache: isPack ? "force-cache" : "no-cache" }));
      if (!response.ok) throw new Error(`${name} gave HTTP ${response.status}`);
      // Some hosts redirect index.html, and a page may not be given a redirected answer.
      await cache.put(name, response.redirected ? new Response(response.body, response) : response);
    }),
  );
}

async function dropOthers() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
}

async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname.replace(/\/$/, "/index.html");
  return (await caches.match(url, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}
