// The server's public API, by plain JSON POST.

import { askForToken } from "./dialogs.js";
import { t } from "./i18n.js";
import { dismiss, notify } from "./notices.js";
import { sleep } from "./pace.js";
import { keptInTab } from "./store.js";

const TIMEOUT_MS = 40_000;
const REVIEW_TIMEOUT_MS = 600_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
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
    const token = keptInTab.get("token");
    try {
      return await post(method, request, token, signal);
    } catch (error) {
      if (error.code !== "unauthenticated") throw error;
      if (token !== keptInTab.get("token")) continue;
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
        notify("connection", error.code === "resource_exhausted" ? t.trouble.busy : t.trouble.lost);
        wait = Math.min(wait * 2 || FIRST_RETRY_MS, LONGEST_RETRY_MS);
        await sleep(wait, signal);
      }
    }
  } finally {
    if (wait) dismiss("connection");
  }
}

/** Tells the person why a call failed, unless the page itself gave it up. */
export function report(error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof ApiError)) console.error(error);
  const known = { unavailable: t.trouble.unreachable, unauthenticated: t.token.missing };
  notify("error", known[error.code] ?? t.trouble.refused(error.message));
}

async function post(method, request, token, signal) {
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
  if (response.ok && answer) return answer;
  // An answer without a code comes from a proxy, not from the service.
  const guess =
    response.status === 401 ? "unauthenticated" : response.status < 500 ? "unknown" : "unavailable";
  throw new ApiError(answer?.code ?? guess, answer?.message ?? `HTTP ${response.status}`);
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
