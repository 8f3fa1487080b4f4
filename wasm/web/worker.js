// Starts Python, and passes messages between it and the page. It keeps nothing that matters, so
// the page may end it at any time. It has no static import, as bundlers copy it and follow none.

const SITE_PACKAGES = "/lib/python3.13/site-packages";
const USERS_FOLDER = "/home/pyodide";
const INSIDE = "facedown.wasm.inside";
const BLOCK = 512;

const isPyodides = ([name]) => name.startsWith("pyodide/");
const isUsers = ([name]) => name.startsWith("~/");
const pathOf = (name) => (isUsers([name]) ? USERS_FOLDER + name.slice(1) : `${SITE_PACKAGES}/${name}`);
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
    if (pack) install(python.FS, await unpack(pack));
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

async function start({ scripts, packs, files, parts, edition, plan }) {
  // Pyodide's script is written for CommonJS.
  if (inNode) {
    const require = (await fromNode("module")).createRequire(import.meta.url);
    Object.assign(globalThis, { require, __dirname: "" });
  }
  const shelf = snapshotShelf(edition);
  const [{ loadPyodide }, kept, , ...unpacked] = await Promise.all([
    import(/* @vite-ignore */ scripts.loader),
    shelf?.get(),
    import(/* @vite-ignore */ scripts.glue),
    ...packs.map(unpack),
  ]);
  const packed = unpacked.flat();
  const boot = (options, layout) => {
    const all = { ...settings(new URL(".", scripts.loader).href), ...options };
    return startPython(() => loadPyodide(all), packed.filter((file) => !isUsers(file)), layout);
  };
  const resume = (started) => (started.python.pyimport(`${INSIDE}.boot`).resume(), started.python);

  if (kept) {
    python = await boot({ _loadSnapshot: kept.memory }, kept.layout).then(resume).catch(console.warn);
  }
  if (!python) {
    const started = await boot({ _makeSnapshot: Boolean(shelf) });
    started.python.runPython(`from ${INSIDE} import boot; boot.import_all(${JSON.stringify(parts)})`);
    shelf?.put(started);
    python = resume(started);
  }
  python._api.on_fatal = (error) => post("crash", String(error));
  install(python.FS, [...packed.filter(isUsers), ...files.map(([name, it]) => [`~/${name}`, it])]);
  host = python.pyimport(`${INSIDE}.host`).Host(page);
  await host.start(JSON.stringify(plan));
}

/**
 * Keeps Python's memory as it is after the imports, which are most of a start. It holds nothing of
 * a user's. Node and plain HTTP have no place for it, and a browser may refuse it: none is needed.
 */
function snapshotShelf(edition) {
  if (inNode || !("caches" in globalThis)) return undefined;
  const key = new URL("facedown-snapshot", location.href);
  const open = async () => caches.open("facedown snapshots");
  // Pyodide sets itself up for the browser that it finds.
  const maker = encodeURI([edition, navigator.userAgent, navigator.language].join(" "));
  const get = async () => {
    const kept = await (await open()).match(key);
    if (kept?.headers.get("Maker") !== maker) return undefined;
    return { layout: kept.headers.get("Layout"), memory: await kept.arrayBuffer() };
  };
  const put = async ({ python, layout }) => {
    const headers = { Maker: maker, Layout: layout };
    const snapshot = new Response(python.makeMemorySnapshot(), { headers });
    await (await open()).put(key, snapshot);
  };
  return { get: () => get().catch(() => {}), put: (started) => put(started).catch(console.warn) };
}

function install(system, files) {
  for (const [name, bytes] of files) {
    const path = pathOf(name);
    system.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    system.writeFile(path, bytes, { canOwn: true });
  }
}

/**
 * The libraries are loaded before Python runs, so that they lie where a snapshot has them. Their
 * `layout` says where that is. Pyodide wants to fetch or read its own files, which are in a pack.
 */
async function startPython(load, files, wantedLayout) {
  let layout, failure;
  function loadLibraries() {
    try {
      install(this.FS, files.filter((file) => !isPyodides(file)));
      for (const [name] of files.filter(([name]) => name.endsWith(".so"))) {
        this.loadDynamicLibrary(pathOf(name), { nodelete: true }, {});
      }
      // The next free address, and the next free place for a function.
      layout = `${this.stringToNewUTF8(" ".repeat(BLOCK))} ${this.wasmTable.length}`;
      if (layout !== (wantedLayout ?? layout)) throw new Error("the snapshot does not fit");
    } catch (error) {
      failure = error;
    }
  }
  const create = globalThis._createPyodideModule;
  async function createWithLibraries(module) {
    await create(Object.assign(module, { onRuntimeInitialized: loadLibraries }));
    if (failure) throw failure;
    return module;
  }

  const bytesOf = (url) => files.find(([name]) => name === `pyodide/${lastStep(url)}`)[1];
  const headers = { "Content-Type": "application/wasm" };
  const undo = [
    replace(globalThis, "_createPyodideModule", createWithLibraries),
    inNode
      ? replace(require("fs/promises"), "readFile", async (path) => bytesOf(path))
      : replace(globalThis, "fetch", async (url) => new Response(bytesOf(url), { headers })),
  ];
  // Where WebAssembly is too old or is forbidden, Pyodide would only warn, and wait for ever.
  const refused = new Promise((_, reject) => {
    undo.push(...["instantiate", "instantiateStreaming"].map((it) => reportFailures(it, reject)));
  });
  try {
    return { python: await Promise.race([load(), refused]), layout };
  } finally {
    for (const restore of undo) restore();
  }
}

function reportFailures(method, report) {
  const act = WebAssembly[method];
  const passOn = (error) => (report(error), Promise.reject(error));
  return replace(WebAssembly, method, (...given) => act(...given).catch(passOn));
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
