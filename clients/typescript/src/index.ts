import type { JsonValue } from "@bufbuild/protobuf";
import { createClient, type Client, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";

import { BotService } from "./gen/facedown/v1/bot_service_pb.js";
import {
  ObservationSchema,
  RulesSchema,
  type Observation,
  type Rules,
} from "./gen/facedown/v1/game_pb.js";
import { TableService } from "./gen/facedown/v1/table_service_pb.js";
import { readJson } from "./json.js";

export { Code, ConnectError } from "@connectrpc/connect";
export * from "./gen/facedown/v1/basketball_pb.js";
export * from "./gen/facedown/v1/bot_service_pb.js";
export * from "./gen/facedown/v1/game_pb.js";
export * from "./gen/facedown/v1/hasp_pb.js";
export * from "./gen/facedown/v1/hearts_pb.js";
export * from "./gen/facedown/v1/oh_hell_pb.js";
export * from "./gen/facedown/v1/own_pb.js";
export * from "./gen/facedown/v1/spades_pb.js";
export * from "./gen/facedown/v1/table_service_pb.js";
export * from "./gen/facedown/v1/tricks_pb.js";
export { connectLocal, type FileSource, type LocalFacedown, type LocalOptions } from "./local.js";

export interface ConnectOptions {
  /** The server's bearer token, if it has one. A seat's token goes in the request instead. */
  token?: string;
  /** Replaces the global `fetch`, for example to go through a proxy. */
  fetch?: typeof globalThis.fetch;
}

export interface Facedown {
  /** Answers questions about an observation. */
  bots: Client<typeof BotService>;
  /** Runs whole matches. */
  tables: Client<typeof TableService>;
}

/** A client for the HTTP port of `facedown serve`, such as `http://127.0.0.1:8080`. */
export function connect(baseUrl: string, options: ConnectOptions = {}): Facedown {
  const transport = createConnectTransport({
    baseUrl,
    fetch: options.fetch,
    interceptors: options.token ? [bearer(options.token)] : [],
  });
  return {
    bots: createClient(BotService, transport),
    tables: createClient(TableService, transport),
  };
}

/** Reads an observation in its JSON form, as in `{"hasp": {"seat": 1, ...}}`. */
export function observationFromJson(json: JsonValue): Observation {
  return readJson(ObservationSchema, json);
}

/** Reads a game's options in their JSON form, as in `{"hasp": {"tie": "defenders"}}`. */
export function rulesFromJson(json: JsonValue): Rules {
  return readJson(RulesSchema, json);
}

/** A token for `joinTable`. Keep it before the call, and a retry gets the same seat. */
export function newSeatToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The link that opens an invitation on a server's page. A browser sends no fragment anywhere. */
export function invitationLink(pageUrl: string, tableId: string, invitation: string): string {
  return new URL(`#${new URLSearchParams({ table: tableId, invitation })}`, pageUrl).href;
}

function bearer(token: string): Interceptor {
  return (next) => (request) => {
    request.header.set("Authorization", `Bearer ${token}`);
    return next(request);
  };
}
