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
  const { Engine } = await import(new URL(ENGINE, location.href));
  engine = new Engine({ storage: `facedown ${SITE}`, onProgress });
  await engine.ready;
  // Only now, so that it finds the packs in the browser's cache. Plain HTTP allows none.
  navigator.serviceWorker?.register("offline.js").catch((error) => console.warn(error));
}

export async function askEngine(method, request, signal) {
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  for await (const answer of engine.call(`/facedown.v1.${method}`, bytes, { json: true, signal })) {
    return JSON.parse(new TextDecoder().decode(answer));
  }
}
