// Starts Python, and passes messages between it and the page. It keeps nothing that matters, so
// the page may end it at any time. It has no static import, as bundlers copy it and follow none.

const SITE_PACKAGES = "/lib/python3.13/site-packages";
const USERS_FOLDER = "/home/pyodide";
const BLOCK = 512;

const isPyodides = ([name]) => name.startsWith("pyodide/");
const lastStep = (path) => String(path).split(/[/\\]/).at(-1);

const inNode = Boolean(globalThis.process?.versions?.node);
const fromNode = (name) => import(/* @vite-ignore */ `node:${name}`);
const port = inNode ? (await fromNode("worker_threads")).parentPort : globalThis;
const post = (kind, ...rest) => port.postMessage([kind, ...rest]);

const replies = new Map();
let questions = 0;
let python, host;

const ask = (kind, request) =>
  new Promise((resolve) => {
    replies.set(++questions, resolve);
    post(kind, questions, request);
  });

/** See inside/page.py. */
const page = {
  send: (call, message, request) => post("message", call, message.toJs(), request?.toJs()),
  end: (call, error) => post("end", call, error),
  running_rules: (forWhom) => post("rules", forWhom),
  store: (request) => ask("store", request),
  async fetch_network(label) {
    const { pack, fault } = await ask("network", label);
    if (pack) install(await unpack(pack));
    return fault;
  },
};

const handlers = {
  start,
  call: (...call) => host.call(...call),
  cancel: (call) => host.cancel(call),
  reply(question, reply) {
    replies.get(question)(reply);
    replies.delete(question);
  },
};

port.addEventListener("message", async ({ data: [kind, ...rest] }) => {
  try {
    await handlers[kind](...rest);
  } catch (error) {
    post("crash", String(error));
  }
});
post("listening");

async function start({ scripts, packs, files, parts, plan }) {
  const unpacking = packs.map(unpack);
  const runtime = unpacking[0].then((all) => all.filter(isPyodides));
  python = await startPython(scripts, runtime);
  python._api.on_fatal = (error) => post("crash", String(error));
  install((await Promise.all(unpacking)).flat().filter((file) => !isPyodides(file)));
  install(files.map(([name, bytes]) => [`~/${name}`, bytes]));
  // Starting makes a great many objects, and next to no garbage.
  const collector = python.pyimport("gc");
  collector.disable();
  python.pyimport("facedown.wasm.inside.libraries").install(parts);
  host = python.pyimport("facedown.wasm.inside.host").Host(page);
  await host.start(JSON.stringify(plan));
  collector.freeze();
  collector.enable();
}

function install(files) {
  for (const [name, bytes] of files) {
    const path = name.startsWith("~/") ? USERS_FOLDER + name.slice(1) : `${SITE_PACKAGES}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes, { canOwn: true });
  }
}

/** Pyodide wants to fetch or read its files, which have come in the first pack. */
async function startPython(scripts, runtime) {
  // Its script is written for CommonJS.
  if (inNode) {
    const require = (await fromNode("module")).createRequire(import.meta.url);
    Object.assign(globalThis, { require, __dirname: "" });
  }
  const [{ loadPyodide }, files] = await Promise.all([
    import(/* @vite-ignore */ scripts.loader),
    runtime,
    import(/* @vite-ignore */ scripts.glue),
  ]);
  const bytesOf = (url) => files.find(([name]) => lastStep(name) === lastStep(url))[1];
  const headers = { "Content-Type": "application/wasm" };
  const undo = [
    inNode
      ? replace(require("fs/promises"), "readFile", async (path) => bytesOf(path))
      : replace(globalThis, "fetch", async (url) => new Response(bytesOf(url), { headers })),
    ...["instantiate", "instantiateStreaming"].map(reportFailures),
  ];
  try {
    return await loadPyodide(settings(new URL(".", scripts.loader).href));
  } finally {
    for (const restore of undo) restore();
  }
}

/** Where WebAssembly is too old or is forbidden, Pyodide would only warn, and wait for ever. */
function reportFailures(method) {
  const act = WebAssembly[method];
  const report = (error) => (post("crash", String(error)), Promise.reject(error));
  return replace(WebAssembly, method, (...given) => act(...given).catch(report));
}

/** Gives a function that undoes it. */
function replace(owner, name, value) {
  const put = (it) => {
    owner[name] = it;
    if (inNode) require("module").syncBuiltinESMExports();
  };
  const before = owner[name];
  put(value);
  return () => put(before);
}

function settings(indexURL) {
  const info = { abi_version: "2025_0", arch: "wasm32", python: "3.13" };
  // A program's own output is no place for what a game prints.
  const streams = { stdin: () => null, stdout: console.warn, stderr: console.warn };
  return { indexURL, lockFileContents: { info, packages: {} }, ...streams };
}

/** The files of a gzipped tar, as pairs of a name and bytes. */
async function unpack(pack) {
  const stream = new Blob([pack]).stream().pipeThrough(new DecompressionStream("gzip"));
  const tar = new Uint8Array(await new Response(stream).arrayBuffer());
  const decoder = new TextDecoder();
  const files = [];
  for (let at = 0; tar[at]; ) {
    const field = (start, length) =>
      decoder.decode(tar.subarray(at + start, at + start + length)).split("\0")[0];
    const name = [field(345, 155), field(0, 100)].filter(Boolean).join("/");
    const size = parseInt(field(124, 12), 8);
    files.push([name, tar.subarray(at + BLOCK, at + BLOCK + size)]);
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  return files;
}
