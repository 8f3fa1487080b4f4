// One seat at a hosted table.

import { call, persist } from "./api.js";
import { endsRound } from "./board.js";
import { savedKeys, updateKeys, withFriends } from "./keys.js";

const POLL_WAIT_MS = 25_000;
const HINT_BOT = { timeMs: 400 };
const EMPTY_VIEW = { seat: 0, turn: 0, round: 0, toMove: [], legalMoves: [], winners: [] };

export class Table {
  /** Who is at the table now, which may be later than the event on show. */
  seating;
  /** The host has cleared the finished table away, so no rematch will come. */
  gone = false;
  #game;
  #signal;
  #reseated;

  /** It calls `reseated` when the seating changes. */
  constructor(game, keys, signal, reseated) {
    this.keys = keys;
    this.#game = game;
    this.#signal = signal;
    this.#reseated = reseated;
  }

  /** The events so far, but none past the end of a round that the person has not gone on from. */
  async seenEvents() {
    const { view, seating } = await this.#ask("GetView");
    this.seating = seating;
    const events = [];
    while (events.length < view.sequence) {
      const answer = await this.#ask("PollEvents", { after: events.length });
      events.push(...answer.events.map(withDefaults));
    }
    const ownMove = events.findLast(({ seat, view }) => seat === view.seat);
    const seen = Math.max(savedKeys(this.#game)?.seen ?? 0, ownMove?.sequence - 1 || 0);
    return events.slice(0, events.slice(seen).find(endsRound)?.sequence);
  }

  markSeen(sequence) {
    const seen = Math.max(sequence, savedKeys(this.#game)?.seen ?? 0);
    updateKeys(this.#game, this.keys.tableId, { seen });
  }

  /** Every event after a sequence number, as it happens, until the match is over. */
  async *events(after) {
    for (let batch = this.#poll(after, true); batch;) {
      const { events, next } = await batch;
      for (const event of events) {
        this.#signal.throwIfAborted();
        yield withDefaults(event);
      }
      batch = next;
    }
  }

  /** Each answer starts the `next` poll, so that the seating is followed while the page pauses. */
  async #poll(after, first) {
    // A retry does not wait, so that the page learns at once that the server is back.
    const ask = (retry) =>
      this.#call("PollEvents", {
        after,
        waitMs: retry || first ? 0 : POLL_WAIT_MS,
        seatingAfter: this.seating?.revision ?? 0,
      });
    const { events = [], over, seating } = await persist(ask, this.#signal);
    this.#signal.throwIfAborted();
    if (seating) {
      this.seating = seating;
      this.#reseated();
    }
    const goesOn = !over || (withFriends(this.keys) && !this.seating.rematchId);
    const next = goesOn && this.#poll(after + events.length);
    // During the match, its failure is thrown when its turn comes.
    if (next) next.catch(({ code }) => over && code === "not_found" && this.#lose());
    return { events, next: !over && next };
  }

  #lose() {
    this.gone = true;
    this.#reseated();
  }

  /** Tells whether the move was made. It is not if another tab or a bot has taken the turn. */
  async play(move, turn) {
    try {
      await this.#ask("PlayMove", { move, turn });
      return true;
    } catch (error) {
      // A game's own rules fail with the same code, and leave the turn as it was.
      if (error.code !== "failed_precondition") throw error;
      const { view } = await this.#ask("GetView");
      if (view.turn === turn && !view.players[view.seat ?? 0].bot) throw error;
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

  reclaim() {
    return this.#ask("ReclaimSeat");
  }

  handOver(seat) {
    return this.#askAsOwner("HandOverSeat", { seat, bot: { name: this.keys.bot } });
  }

  setHints(allowed) {
    return this.#askAsOwner("SetHints", { off: !allowed });
  }

  /** Puts the rematch in this table's place. Only the host can deal it. */
  async goToRematch() {
    const tableId = this.seating.rematchId ?? (await this.#askAsOwner("CreateRematch")).tableId;
    updateKeys(this.#game, this.keys.tableId, { tableId, seen: 0 });
  }

  #askAsOwner(method, request) {
    return this.#ask(method, {
      seatToken: undefined,
      ownerToken: this.keys.ownerToken,
      ...request,
    });
  }

  #ask(method, request) {
    return persist(() => this.#call(method, request), this.#signal);
  }

  #call(method, request) {
    const { tableId, seatToken } = this.keys;
    return call(`TableService/${method}`, { tableId, seatToken, ...request }, this.#signal);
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
