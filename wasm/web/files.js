// Reads the engine's packs and a user's files, in a browser or in Node.

export const inNode = Boolean(globalThis.process?.versions?.node);

/** By a computed name, which bundlers for the browser leave alone. */
export const fromNode = (name) => import(/* @vite-ignore */ `node:${name}`);

/** Each pack has a `url` and a `size`. `onProgress` is given the bytes so far, and those of all. */
export function download(packs, onProgress) {
  const total = packs.reduce((sum, { size }) => sum + size, 0);
  let loaded = 0;
  const count = (bytes) => onProgress?.((loaded += bytes), total);
  return Promise.all(
    packs.map(async ({ url, size }) => {
      const pack = await read(url, count);
      // Many hosts answer for a missing file with their front page.
      if (pack.length !== size) throw new Error(`${url} is not the file that was built`);
      return pack;
    }),
  );
}

/** A file that is given as its text, its bytes or its URL. */
export async function readSource(source) {
  if (source instanceof URL) return read(source);
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (source instanceof Uint8Array || source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new Error("give its text, its bytes or a URL object");
}

async function read(url, count = () => {}) {
  if (inNode && url.protocol === "file:") {
    const bytes = await (await fromNode("fs/promises")).readFile(url);
    count(bytes.length);
    return bytes;
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave HTTP ${response.status}`);
  const chunks = [];
  for (const reader = response.body.getReader(); ; ) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    count(value.length);
  }
}
