// One seat at a hosted table. The browser keeps the keys of one table for each game.

import { call, persist } from "./api.js";
import { endsRound } from "./board.js";
import { kept } from "./store.js";

const POLL_WAIT_MS = 25_000;
const HINT_BOT = { timeMs: 400 };
const EMPTY_VIEW = { seat: 0, turn: 0, round: 0, toMove: [], legalMoves: [], winners: [] };

export function savedKeys(game) {
  const keys = kept.get(`table.${game}`);
  return keys?.tableId && keys.seatToken ? keys : undefined;
}

export function forgetTable(game) {
  kept.set(`table.${game}`, undefined);
}

/** Seats the person in seat 0 and `bot` in the others, in place of the game's last table. */
export async function createTable(game, rules, seats, bot) {
  const players = Array.from({ length: seats }, (_, seat) => (seat ? { bot: { name: bot } } : {}));
  const created = await call("TableService/CreateTable", { game, rules, players });
  const { tableId, ownerToken, seatTokens } = created;
  const old = savedKeys(game);
  kept.set(`table.${game}`, { tableId, ownerToken, seatToken: seatTokens[0] });
  if (old) {
    const request = { tableId: old.tableId, ownerToken: old.ownerToken };
    // If this fails, the table expires by itself.
    call("TableService/DeleteTable", request).catch(() => {});
  }
}

export class Table {
  #game;
  #seat;
  #signal;

  constructor(game, { tableId, seatToken }, signal) {
    this.#game = game;
    this.#seat = { tableId, seatToken };
    this.#signal = signal;
  }

  /** The events so far, but none past the end of a round that the person has not gone on from. */
  async seenEvents() {
    const { sequence } = (await this.#ask("GetView")).view;
    const events = [];
    for await (const event of this.events(0)) {
      if (events.push(event) === sequence) break;
    }
    const ownMove = events.findLast(({ seat, view }) => seat === view.seat);
    const seen = Math.max(savedKeys(this.#game)?.seen ?? 0, ownMove?.sequence - 1 || 0);
    return events.slice(0, events.slice(seen).find(endsRound)?.sequence);
  }

  markSeen(sequence) {
    const keys = savedKeys(this.#game);
    // Another tab may have started a newer table.
    if (keys?.tableId !== this.#seat.tableId) return;
    kept.set(`table.${this.#game}`, { ...keys, seen: Math.max(sequence, keys.seen ?? 0) });
  }

  /** Every event after a sequence number, as it happens, until the match is over. */
  async *events(after) {
    for (let over = false; !over;) {
      // A retry does not wait, so that the page learns at once that the server is back.
      const poll = (retry) => this.#call("PollEvents", { after, waitMs: retry ? 0 : POLL_WAIT_MS });
      const answer = await persist(poll, this.#signal);
      for (const event of answer.events ?? []) {
        this.#signal.throwIfAborted();
        after = event.sequence;
        yield withDefaults(event);
      }
      over = answer.over;
    }
  }

  /** Tells whether the move was made. It is not if another tab has already played the turn. */
  async play(move, turn) {
    try {
      await this.#ask("PlayMove", { move, turn });
      return true;
    } catch (error) {
      // A game's own rules fail with the same code, and leave the turn as it was.
      if (error.code !== "failed_precondition") throw error;
      if ((await this.#ask("GetView")).view.turn === turn) throw error;
      return false;
    }
  }

  hint() {
    return this.#call("GetHint", { beliefs: true, bot: HINT_BOT });
  }

  /** A hint for a position that the table has not reached. */
  hintIf(observation) {
    return call("BotService/GetMove", { observation, bot: HINT_BOT }, this.#signal);
  }

  async review() {
    return (await this.#call("GetReview")).review;
  }

  async record() {
    return (await this.#call("GetRecord")).record;
  }

  #ask(method, request) {
    return persist(() => this.#call(method, request), this.#signal);
  }

  #call(method, request) {
    return call(`TableService/${method}`, { ...this.#seat, ...request }, this.#signal);
  }
}

/** JSON leaves out zeros and empty lists. This puts them back, and joins the description to its view. */
function withDefaults(event) {
  const { description, ...view } = event.view;
  const [kind, subject] = (event.move ?? "").split(":");
  return {
    move: "",
    gains: [],
    attempts: [],
    ...event,
    kind: event.kind === "EVENT_KIND_DEAL" ? "deal" : kind,
    subject,
    view: { ...EMPTY_VIEW, ...view, ...description },
  };
}
