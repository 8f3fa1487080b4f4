// The same two clients, answered by the engine in a worker.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, DescMethod, MessageInitShape } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { Code, ConnectError, createClient, type Transport } from "@connectrpc/connect";

import { BotService } from "./gen/facedown/v1/bot_service_pb.js";
import { TableService } from "./gen/facedown/v1/table_service_pb.js";
import type { Facedown } from "./index.js";

/** A file's text, its bytes, or where to fetch it. */
export type FileSource = string | Uint8Array | ArrayBuffer | URL;

export interface LocalOptions {
  /** The built-in games to download and offer. By default, all that the engine has. */
  games?: string[];
  /** Files with games of your own, by name, as for `--load`: `{ "gin.py": source }`. */
  load?: Record<string, FileSource>;
  /** The modules and data that those need, by their paths. */
  files?: Record<string, FileSource>;
  /** Files from `facedown train`, by their paths in its folder: `{ "gin/bot.weights": url }`. */
  weights?: Record<string, FileSource>;
  /** The IndexedDB database for tables: `"facedown"`. With `false`, or in Node, they stay in memory. */
  storage?: string | false;
  /** How long a game's own rules may run without an answer: 10. */
  rulesSeconds?: number;
  /** Is told how many bytes of the engine have been downloaded. */
  onProgress?: (loaded: number, total: number) => void;
  /** A folder from `facedown wasm` on the page's origin, in place of the engine in this package. */
  engine?: string | URL;
}

export interface LocalFacedown extends Facedown {
  /** Settles once the engine has started. Calls need not wait for it. */
  ready: Promise<void>;
  /** Ends the worker and the calls in flight. Stored tables stay. */
  close(): void;
}

/** See wasm/web/engine.js. */
interface Engine {
  ready: Promise<void>;
  call(path: string, request: Uint8Array, options: Limits): AsyncIterable<Uint8Array>;
  close(): void;
}
interface Limits {
  signal: AbortSignal;
  timeoutMs: number | undefined;
}
interface Refusal extends Error {
  code: string;
  details: { type: string; value: string }[];
}

/** Like `connect`, but with no server: the engine runs in a worker of this page or program. */
export function connectLocal(options: LocalOptions = {}): LocalFacedown {
  const engine = startEngine(options);
  const ready = engine.then((it) => it.ready).catch((error) => Promise.reject(translate(error)));
  // Whoever does not wait for it hears of a failure from each call.
  ready.catch(() => {});
  const transport = createTransport(engine);
  return {
    bots: createClient(BotService, transport),
    tables: createClient(TableService, transport),
    ready,
    close: () => void engine.then((it) => it.close()).catch(() => {}),
  };
}

async function startEngine({ engine: folder, ...options }: LocalOptions): Promise<Engine> {
  if (folder === undefined) return new (await import("#engine")).Engine(options) as Engine;
  const script = `${String(folder).replace(/\/$/, "")}/engine.js`;
  const url = new URL(script, globalThis.document?.baseURI ?? globalThis.location?.href).href;
  return new (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)).Engine(options);
}

function createTransport(engine: Promise<Engine>): Transport {
  async function* answers<I extends DescMessage, O extends DescMessage>(
    method: DescMethod & { input: I; output: O },
    input: MessageInitShape<I>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
  ) {
    const stop = new AbortController();
    const cancel = () => stop.abort(ConnectError.from(signal?.reason, Code.Canceled));
    const expire = () =>
      stop.abort(new ConnectError("the operation timed out", Code.DeadlineExceeded));
    timeoutMs = timeoutMs && timeoutMs > 0 ? timeoutMs : undefined;
    const timer = timeoutMs && setTimeout(expire, timeoutMs);
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      const path = `/${method.parent.typeName}/${method.name}`;
      const request = toBinary<I>(method.input, create<I>(method.input, input));
      const limits = { signal: stop.signal, timeoutMs };
      for await (const answer of (await engine).call(path, request, limits)) {
        yield fromBinary<O>(method.output, answer);
      }
    } catch (error) {
      throw translate(error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    }
  }

  const envelope = <M extends DescMethod>(method: M) => ({
    service: method.parent,
    method,
    header: new Headers(),
    trailer: new Headers(),
  });
  return {
    async unary(method, signal, timeoutMs, _header, input) {
      for await (const message of answers(method, input, signal, timeoutMs)) {
        return { ...envelope(method), stream: false, message };
      }
      throw new ConnectError("the engine gave no answer", Code.Internal);
    },
    async stream(method, signal, timeoutMs, _header, inputs) {
      for await (const input of inputs) {
        const message = answers(method, input, signal, timeoutMs);
        return { ...envelope(method), stream: true, message };
      }
      throw new ConnectError("a stream needs a request", Code.Internal);
    },
  };
}

function translate(error: unknown): ConnectError {
  if (error instanceof ConnectError) return error;
  if (!(error instanceof Error && "details" in error)) {
    return ConnectError.from(error, Code.Unavailable);
  }
  const { code, message, details } = error as Refusal;
  const name = code.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
  const refusal = new ConnectError(message, Code[name as keyof typeof Code]);
  refusal.details = details.map(({ type, value }) => ({ type, value: base64Decode(value) }));
  return refusal;
}
