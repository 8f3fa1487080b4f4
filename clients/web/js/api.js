// The server's public API, by plain JSON POST.

import { askForToken } from "./dialogs.js";
import { t } from "./i18n.js";
import { bearerToken } from "./links.js";
import { askEngine } from "./local.js";
import { dismiss, isShown, notify } from "./notices.js";
import { sleep } from "./pace.js";
import { ENGINE, keptInTab } from "./store.js";

const TIMEOUT_MS = 40_000;
const REVIEW_TIMEOUT_MS = 600_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const RECHECK_MS = 1500;
const PASSING = ["unavailable", "deadline_exceeded", "resource_exhausted"];

class ApiError extends Error {
  /** `code` is a Connect code, such as not_found. */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

let tokenQuestion = null;

/** Calls a method such as "TableService/GetView", and asks for a bearer token if one is wanted. */
export async function call(method, request, signal) {
  for (;;) {
    const token = bearerToken();
    try {
      return await post(method, request, token, signal);
    } catch (error) {
      if (error.code !== "unauthenticated") throw error;
      if (token !== bearerToken()) continue;
      tokenQuestion ??= askForToken(Boolean(token)).finally(() => (tokenQuestion = null));
      const given = await tokenQuestion;
      if (!given) throw error;
      keptInTab.set("token", given);
    }
  }
}

/** Repeats a call that is safe to repeat until the server answers. It is told if it is a retry. */
export async function persist(attempt, signal) {
  let wait = 0;
  try {
    for (;;) {
      try {
        return await attempt(wait > 0);
      } catch (error) {
        if (!PASSING.includes(error.code)) throw error;
        notify(
          "connection",
          () => t.trouble[error.code === "resource_exhausted" ? "busy" : "lost"],
        );
        wait = Math.min(wait * 2 || FIRST_RETRY_MS, LONGEST_RETRY_MS);
        await sleep(wait, signal);
      }
    }
  } finally {
    if (wait) dismiss("connection");
  }
}

/**
 * Tells the person why a call failed, unless the page itself gave it up. `known` may give better
 * words than the error's code does.
 */
export function report(error, known) {
  if (error.name === "AbortError") return;
  if (!(error instanceof ApiError)) console.error(error);
  if (error.code === "unavailable") return reportUnreachable();
  if (error.code === "unauthenticated") return notify("error", () => t.token.missing);
  const words = () => known?.() ?? t.trouble.codes[error.code] ?? t.trouble.codes.unknown;
  notify("error", words, error.message);
}

/** Any answer from the server takes the notice down, so this keeps asking for one. */
async function reportUnreachable() {
  if (isShown("unreachable")) return;
  notify("unreachable", () => t.trouble.unreachable);
  while (isShown("unreachable")) {
    await sleep(RECHECK_MS);
    await post("BotService/ListGames", {}, bearerToken()).catch(() => {});
  }
}

async function post(method, request, token, signal) {
  if (ENGINE) return postToEngine(method, request, signal);
  const timeout = method.endsWith("/GetReview") ? REVIEW_TIMEOUT_MS : TIMEOUT_MS;
  let response, text;
  try {
    response = await fetch(`facedown.v1.${method}`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify(request),
      signal: AbortSignal.any([AbortSignal.timeout(timeout), signal].filter(Boolean)),
    });
    text = await response.text();
  } catch (error) {
    signal?.throwIfAborted();
    throw new ApiError("unavailable", error.message);
  }
  const answer = parse(text);
  if (response.ok && answer) {
    dismiss("unreachable");
    return answer;
  }
  // An answer without a code comes from a proxy, not from the service.
  const guess =
    response.status === 401 ? "unauthenticated" : response.status < 500 ? "unknown" : "unavailable";
  throw new ApiError(answer?.code ?? guess, answer?.message ?? `HTTP ${response.status}`);
}

async function postToEngine(method, request, signal) {
  try {
    const answer = await askEngine(method, request, signal);
    dismiss("unreachable");
    return answer;
  } catch (error) {
    signal?.throwIfAborted();
    throw new ApiError(error.code, error.message);
  }
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
