// On a static site the engine runs in this browser, and takes the server's place.

import { byId, fill, h } from "./dom.js";
import { t, TEXTS } from "./i18n.js";
import { ENGINE, SITE } from "./store.js";

let engine;

/** Shows how far the download has come. Later visits need no network. */
export async function startEngine() {
  for (const texts of Object.values(TEXTS)) Object.assign(texts.trouble, texts.local.trouble);
  const words = h("span", {}, t.local.loading);
  // A bar without a value is animated, which takes processor time from the start.
  const bar = h("progress", { value: "0" });
  fill(byId("screen"), h("label", { class: "loading" }, words, bar));
  const onProgress = (loaded, total) => {
    bar.value = loaded / total;
    if (loaded === total) words.textContent = t.local.starting;
  };
  takeNewBuild().catch(console.warn);
  const script = new URL(ENGINE, location.href);
  const { Engine } = await import(script);
  engine = new Engine({ storage: `facedown ${SITE}`, onProgress });
  try {
    await engine.ready;
  } catch (error) {
    // The browser's cache may hold an earlier build's list of files, which a reload would not renew.
    await fetch(new URL("manifest.js", script), { cache: "reload" }).catch(() => {});
    throw error;
  }
  // Only now, so that it finds the packs in the browser's cache.
  keepOffline().catch(console.warn);
}

/** Plain HTTP has no service workers, and a browser may refuse them. */
async function keepOffline() {
  await navigator.serviceWorker?.register("offline.js");
}

/** One that an earlier visit has fetched. It takes over only if no other tab has the site open. */
async function takeNewBuild() {
  const { waiting, scope } = (await navigator.serviceWorker?.getRegistration()) ?? {};
  if (!waiting || new URL(scope).pathname !== SITE) return;
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  waiting.postMessage("take over");
}

export async function askEngine(method, request, signal) {
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  for await (const answer of engine.call(`/facedown.v1.${method}`, bytes, { json: true, signal })) {
    return JSON.parse(new TextDecoder().decode(answer));
  }
}
