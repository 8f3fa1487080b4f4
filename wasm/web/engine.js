// The page's side of the engine. It carries calls to a worker, keeps the tables, and replaces a
// worker that hangs or dies. The calls that were in flight then go to the new one.

import { download, fromNode, inNode, readSource } from "./files.js";
import manifest from "./manifest.js";
import { openStorage } from "./storage.js";

const STARTING = 0;
const TICKS_A_SECOND = 4;
// Longer than a server's, as the rules run slower here, and on phones.
const RULES_SECONDS = 10;
const TIMES_AS_LONG_TO_LOAD = 8;

/** `code` is a Connect code, such as not_found. Each of the `details` has a `type` and a `value`. */
export class EngineError extends Error {
  constructor({ code, message, details = [] }) {
    super(message);
    Object.assign(this, { code, details });
  }
}

const refusal = (message) => new EngineError({ code: "invalid_argument", message });
const unavailable = (message) => new EngineError({ code: "unavailable", message });

export class Engine {
  /** Settles once the engine has started. Calls need not wait for it. */
  ready;

  #calls = new Map();
  #numbers = STARTING;
  #rulesSeconds;
  #storage;
  #startup;
  #worker;
  #isServing = false;
  #failure;
  #clock;
  /** The run of an author's code that is under way: `forWhom`, and its `ticks` so far. */
  #rules;
  /** What rules have done to a worker, by whose work it was, until the next has been told. */
  #faults = {};
  /** The downloads of networks, by label. They are kept for the next worker. */
  #networks = new Map();

  /** The options are those of `connectLocal` in the TypeScript client. */
  constructor(options = {}) {
    this.#rulesSeconds = options.rulesSeconds ?? RULES_SECONDS;
    this.ready = new Promise((resolve, reject) => {
      this.#calls.set(STARTING, { end: (error) => (error ? reject(error) : resolve()) });
    });
    this.ready.catch(() => {});
    this.#prepare(options).catch((error) => this.#fail(error));
  }

  /** Yields the answers, as bytes: one, unless the method streams. */
  async *call(path, request, { json = false, signal, timeoutMs } = {}) {
    signal?.throwIfAborted();
    if (this.#failure) throw this.#failure;
    const number = ++this.#numbers;
    const messages = [];
    let ending, wake;
    const call = {
      path,
      request,
      json,
      deadline: performance.now() + (timeoutMs ?? Infinity),
      receive: (message) => (messages.push(message), wake?.()),
      end: (error) => ((ending ??= { error }), wake?.()),
    };
    const abort = () => {
      messages.length = 0;
      this.#cancel(number);
      call.end(signal.reason);
    };
    signal?.addEventListener("abort", abort);
    this.#calls.set(number, call);
    this.#send(number, call);
    try {
      while (messages.length || !ending) {
        if (messages.length) yield messages.shift();
        else await new Promise((resolve) => (wake = resolve));
      }
      if (ending.error) throw ending.error;
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#cancel(number);
    }
  }

  close() {
    this.#fail(unavailable("the engine is closed"));
  }

  async #prepare({ games = manifest.games, load = {}, files = {}, weights = {}, ...options }) {
    const unknown = games.find((game) => !manifest.games.includes(game));
    if (unknown !== undefined) {
      throw refusal(`games: this engine has no "${unknown}", only [${manifest.games.join(", ")}]`);
    }
    if (!(this.#rulesSeconds > 0)) throw refusal("rulesSeconds: must be more than 0");
    const plan = {
      games,
      load: [...manifest.load, ...Object.keys(load)],
      weights: Object.keys(weights).length ? ".weights" : manifest.weights,
    };
    if (plan.load.length && !manifest.packs.authoring) {
      throw refusal("load: this engine was written for built-in games alone: use facedown wasm");
    }
    const parts = ["core", ...games, ...(plan.load.length ? ["authoring"] : [])];
    const wanted = ["runtime", ...parts, "own"].map((name) => manifest.packs[name]).filter(Boolean);
    const [packs, storage, worker, ...given] = await Promise.all([
      download(wanted, options.onProgress),
      openStorage(options.storage ?? "facedown"),
      this.#spawn(),
      ...usersFiles("load", load),
      ...usersFiles("files", files),
      ...usersFiles("weights", weights, ".weights/"),
    ]);
    const scripts = { loader: manifest.loader.href, glue: manifest.glue.href };
    const edition = ["runtime", ...parts].map((name) => manifest.packs[name].name).join();
    this.#storage = storage;
    this.#startup = { scripts, packs, files: given, parts, edition, plan };
    this.#start(worker);
  }

  /** Gives a worker once it listens. */
  async #spawn() {
    const worker = await newWorker(manifest.worker);
    this.#worker = worker;
    if (this.#failure) this.#stopWorker();
    return new Promise((resolve) => {
      worker.listen(([kind, ...rest]) => {
        if (kind === "listening") resolve(worker);
        else if (worker === this.#worker) this.#handlers[kind](...rest);
      });
    });
  }

  #start(worker) {
    if (this.#failure) return this.#storage.close();
    const plan = { ...this.#startup.plan, faults: this.#faults };
    worker.post(["start", { ...this.#startup, plan }]);
  }

  #handlers = {
    message: (number, message, request) => {
      const call = this.#calls.get(number);
      call?.receive(message);
      if (call && request) call.request = request;
    },
    end: (number, failure) => {
      const error = failure && new EngineError(JSON.parse(failure));
      if (number === STARTING && error) return this.#fail(error);
      this.#calls.get(number)?.end(error);
      this.#calls.delete(number);
      delete this.#faults[`call ${number}`];
      if (number === STARTING) this.#serve();
      this.#holdProcess();
    },
    rules: (forWhom) => {
      this.#rules = forWhom === undefined ? undefined : { forWhom, ticks: 0 };
      this.#clock ??= setInterval(() => this.#tick(), 1000 / TICKS_A_SECOND);
      this.#clock.unref?.();
    },
    store: async (question, request) => {
      const worker = this.#worker;
      const [method, ...given] = JSON.parse(request);
      let reply;
      try {
        reply = { result: await this.#storage[method](...given) };
      } catch (error) {
        reply = { error: error.name };
      }
      worker.post(["reply", question, JSON.stringify(reply)]);
    },
    network: async (question, label) => {
      const worker = this.#worker;
      let reply;
      try {
        if (!this.#networks.has(label)) this.#networks.set(label, download([manifest.networks[label]]));
        reply = { pack: (await this.#networks.get(label))[0] };
      } catch (error) {
        this.#networks.delete(label);
        reply = { fault: error.message };
      }
      worker.post(["reply", question, reply]);
    },
    crash: (cause) => {
      if (this.#rules) this.#blame("ended their worker");
      else if (!this.#isServing) this.#fail(unavailable(`the engine cannot start: ${cause}`));
      else {
        // Any of the calls may be the cause, and would be again.
        this.#endCalls(unavailable(`the engine failed, and is starting again: ${cause}`));
        this.#restart();
      }
    },
  };

  #serve() {
    this.#isServing = true;
    // A table's bots fail once. A call may meet yet another worker before it is answered.
    const waits = ([forWhom]) => this.#calls.has(Number(forWhom.replace("call ", "")));
    this.#faults = Object.fromEntries(Object.entries(this.#faults).filter(waits));
    for (const [number, call] of this.#calls) this.#send(number, call);
  }

  #send(number, { path, request, json, deadline }) {
    const ms = deadline < Infinity ? Math.max(deadline - performance.now(), 1) : undefined;
    if (this.#isServing) this.#worker.post(["call", number, path, request, json, ms]);
    this.#holdProcess();
  }

  #cancel(number) {
    if (this.#calls.delete(number) && this.#isServing) this.#worker.post(["cancel", number]);
    this.#holdProcess();
  }

  /** Like a socket: Node stays for a call, and not for an idle engine. */
  #holdProcess() {
    this.#worker?.hold(this.#calls.size > 0);
  }

  /** Ticks are counted, because a clock runs on while a laptop sleeps or a tab is frozen. */
  #tick() {
    const seconds = this.#rulesSeconds * (this.#isServing ? 1 : TIMES_AS_LONG_TO_LOAD);
    if (!this.#rules) this.#clock = void clearInterval(this.#clock);
    else if (++this.#rules.ticks > seconds * TICKS_A_SECOND) {
      const remedy = "look for a loop with facedown check-game";
      this.#blame(`ran for ${seconds} s without an answer: ${remedy}`);
    }
  }

  #blame(fault) {
    if (!this.#isServing) return this.#fail(refusal(`load: a game's file ${fault}`));
    this.#faults[this.#rules.forWhom] = fault;
    this.#restart();
  }

  #restart() {
    this.#stopWorker();
    this.#spawn().then((worker) => (this.#holdProcess(), this.#start(worker)), (error) => this.#fail(error));
  }

  #stopWorker() {
    this.#worker?.terminate();
    clearInterval(this.#clock);
    this.#worker = this.#clock = this.#rules = undefined;
    this.#isServing = false;
  }

  #endCalls(error) {
    for (const call of this.#calls.values()) call.end(error);
    this.#calls.clear();
  }

  #fail(error) {
    const known = error instanceof EngineError;
    this.#failure ??= known ? error : unavailable(`the engine cannot start: ${error.message}`);
    this.#stopWorker();
    this.#storage?.close();
    this.#endCalls(this.#failure);
  }
}

function usersFiles(field, sources, folder = "") {
  return Object.entries(sources).map(async ([name, source]) => {
    try {
      if (name.split("/").some((step) => ["", ".", ".."].includes(step))) {
        throw new Error('it must be a plain path, such as "gin.py"');
      }
      return [folder + name, await readSource(source)];
    } catch (error) {
      throw refusal(`${field}: cannot read "${name}": ${error.message}`);
    }
  });
}

/** One face for a browser's worker and Node's. A death comes as the message "crash". */
async function newWorker(url) {
  // The flags that started a program, such as --input-type, may not suit a worker.
  const worker = inNode
    ? new (await fromNode("worker_threads")).Worker(url, { execArgv: [] })
    : new Worker(url, { type: "module" });
  return {
    post: (message) => worker.postMessage(message),
    terminate: () => worker.terminate(),
    hold: (held) => inNode && (held ? worker.ref() : worker.unref()),
    listen(hear) {
      const crash = (error) => hear(["crash", error.message ?? `${url} did not run`]);
      if (inNode) worker.on("message", hear).on("error", crash).on("exit", crash);
      else Object.assign(worker, { onmessage: ({ data }) => hear(data), onerror: crash });
    },
  };
}
