// The screen of a match. It shows the table's events one by one, at a pace that a person can follow.

import { report } from "./api.js";
import { endsRound, prompt, Scene } from "./board.js";
import { Company } from "./company.js";
import { dock, hintButton, onwardButton, say, saySending, sayTurn, withRemark } from "./dock.js";
import { button, fill, h, refill } from "./dom.js";
import { caveat, fetchHint, hintAdvice, hintPanel } from "./hint.js";
import { about, listed, t } from "./i18n.js";
import { settle } from "./intent.js";
import { offerFocus } from "./keyboard.js";
import { withFriends } from "./keys.js";
import { Log } from "./log.js";
import { announce, dismiss } from "./notices.js";
import { rest, speed, withMotion } from "./pace.js";
import { judgement, reviewAdvice, reviewPanel } from "./review.js";
import { isBot, me, setSeats } from "./seats.js";
import { Table } from "./table.js";

const LINGER_BEATS = 1.7;

export class MatchScreen {
  #closing = new AbortController();
  #table;
  #exits;
  #history = [];
  #shownAt = 0;
  #lingering = false;
  /** Whether the decision on show takes input yet. */
  #open = false;
  /** The moves picked or on their way, and the last turn for which one has been sent. */
  #chosen = [];
  #sentTurn = 0;
  /** Set while a finished round waits for the person. */
  #nextRound = null;
  /** Each is null until asked for, and has `pending` set until it comes. */
  #hint = null;
  #review = null;
  /** The reviewed move whose position is on the board. */
  #studied = null;
  #stopped = false;

  #board = h("div", { class: "board" });
  #dock = h("div", { class: "dock" });
  #analysis = h("div", { class: "analysis" });
  #log;
  /** Only at a table with friends. */
  #company;

  /**
   * A `resumed` match skips to where it stands.
   * `exits` has `again` for a new match, `reopen` for this one, and `missing`.
   */
  constructor(game, keys, resumed, exits) {
    this.game = game;
    this.#exits = exits;
    this.#table = new Table(game.id, keys, this.#closing.signal, () => this.#reseat());
    this.#log = new Log(game, this.#history);
    if (withFriends(keys)) this.#company = new Company(this.#table, (error) => this.#fail(error));
    this.element = h(
      "div",
      { class: `match game-${game.folder}` },
      this.#company?.element,
      h("div", { class: "play" }, this.#board, this.#dock),
      h("aside", {}, this.#analysis, this.#log.element),
    );
    this.#follow(resumed).catch((error) => {
      this.#stopped = true;
      this.#fail(error);
    });
  }

  close() {
    this.#closing.abort();
    this.#company?.close();
  }

  /** Draws everything anew, as after a change of language. */
  draw() {
    this.#log.draw();
    this.#company?.draw();
    this.#drawPlay();
  }

  async askHint() {
    if (this.#mayMove && this.#hasHints && !this.#hint) await this.#loadHint();
  }

  async #loadHint() {
    const picks = this.game.picks?.(this.#view);
    // With all picked, the hint is still about the last.
    const picked = picks ? this.#chosen.slice(0, picks.count - 1) : [];
    if (this.#hint?.picked.join() === picked.join()) return;
    const { plan, beliefs } = this.#hint ?? {};
    const asked = (this.#hint = { pending: true, picked, plan, beliefs });
    this.#drawPlay();
    try {
      const hint = await fetchHint(this.#table, picks, picked, asked);
      if (this.#hint !== asked) return;
      this.#hint = { ...hint, picked };
      const best = listed(hint.best.map((move) => this.game.moveName(move)));
      announce(t.sentences([t.hint.spoken(best), caveat(hint) || ""]).trim());
      this.#drawPlay();
    } catch (error) {
      if (this.#hint !== asked) return;
      this.#hint = null;
      this.#fail(error);
    }
  }

  get #view() {
    return this.#history.at(-1)?.view;
  }

  get #mayMove() {
    return this.#view?.turn > this.#sentTurn && this.#open && !this.#stopped && !isBot(me);
  }

  get #hasHints() {
    return !this.#table.seating.hintsOff;
  }

  #sit({ seat }) {
    setSeats(seat, this.#table.seating.players);
    this.#company?.update();
  }

  #reseat() {
    if (!this.#view) return;
    const stoodIn = isBot(me);
    this.#sit(this.#view);
    if (stoodIn !== isBot(me)) [this.#chosen, this.#sentTurn] = [[], 0];
    if (isBot(me) || !this.#hasHints) this.#hint = null;
    this.draw();
  }

  async #follow(resumed) {
    const past = resumed ? await this.#table.seenEvents() : [];
    if (past.length) {
      this.#history.push(...past);
      this.#sit(this.#view);
      this.#log.draw();
      await this.#offer();
    }
    for await (const event of this.#table.events(past.length)) {
      if (!this.#view) {
        this.#sit(event.view);
        // The host's first task is to send the links.
        this.#company?.open();
      }
      if (event.seat !== me && event.move) await rest(1, this.#shownAt, this.#closing.signal);
      await this.#show(event);
    }
    await this.#loadReview();
  }

  async #show(event) {
    const { turn } = event.view;
    const before = this.#view;
    this.#history.push(event);
    this.#log.write().forEach(announce);
    // Others move while the person chooses, and a redraw could swallow the person's own click.
    if (turn > 0 && turn === before?.turn) return;
    this.#open = false;
    this.#hint = null;
    if (!turn || turn > this.#sentTurn) this.#chosen = [];
    if (this.game.lingers(event, before) && speed() !== "instant") {
      this.#lingering = true;
      this.#drawPlay();
      await rest(LINGER_BEATS, performance.now(), this.#closing.signal);
      this.#lingering = false;
    }
    await this.#offer();
    this.#shownAt = performance.now();
  }

  /** Draws the last event, and opens the decision that it brings, if any. */
  async #offer() {
    const event = this.#history.at(-1);
    const asks = event.view.turn > this.#sentTurn || event.view.over;
    const roundEnded = endsRound(event) && new Promise((resolve) => (this.#nextRound = resolve));
    this.#drawPlay();
    if (!asks && !roundEnded) return;
    this.#bringIntoView();
    await settle();
    this.#closing.signal.throwIfAborted();
    this.#open = true;
    this.#drawPlay();
    if (asks) return announce(prompt(this.game, event.view));
    await roundEnded;
    this.#nextRound = null;
    this.#table.markSeen(event.sequence);
  }

  /** Shows the table and the choices. Of what does not fit, a later part here wins. */
  #bringIntoView() {
    const choices = [...this.#dock.children].findLast((part) => !part.matches(".links"));
    const first = this.#dock.querySelector(".choice, [data-key=confirm]");
    const parts = [
      choices,
      this.#board,
      this.#board.lastElementChild,
      this.#dock.firstChild,
      first,
    ];
    for (const part of parts) part?.scrollIntoView({ block: "nearest" });
  }

  #choose(move) {
    const picks = this.game.picks?.(this.#view);
    if (!picks) return this.#play([move]);
    const others = this.#chosen.filter((chosen) => chosen !== move);
    this.#chosen = others.length < this.#chosen.length ? others : [...others, move];
    this.#chosen = this.#chosen.slice(-picks.count);
    this.#drawPlay();
    if (this.#hint) this.#loadHint();
  }

  async #play(moves) {
    if (!this.#mayMove) return;
    let { turn } = this.#view;
    this.#sentTurn = turn + moves.length - 1;
    this.#chosen = moves;
    this.#hint = null;
    dismiss("error");
    this.#company?.dropNews();
    this.#drawPlay();
    const giveUp = (lastPlayed) => {
      this.#sentTurn = lastPlayed;
      this.#open = true;
      this.#chosen = [];
      this.#drawPlay();
    };
    try {
      for (const move of moves) {
        // The other tab's move is on its way here as an event.
        if (!(await this.#table.play(move, turn))) return giveUp(turn);
        turn += 1;
      }
    } catch (error) {
      giveUp(turn - 1);
      this.#fail(error);
    }
  }

  async #loadReview() {
    this.#review = { pending: true };
    this.#drawPlay();
    try {
      this.#review = await this.#table.review();
      this.#drawPlay();
    } catch (error) {
      this.#review = { failed: true };
      this.#fail(error);
    }
  }

  async #saveRecord() {
    const file = new Blob([`${(await this.#table.record()).trim()}\n`], {
      type: "application/jsonl",
    });
    h("a", { href: URL.createObjectURL(file), download: `${this.game.id}.jsonl` }).click();
  }

  #study(move) {
    this.#studied = move;
    this.#drawPlay();
    this.#board.scrollIntoView({ block: "nearest" });
  }

  #fail(error) {
    if (this.#closing.signal.aborted) return;
    if (error.code === "not_found") return this.#exits.missing();
    report(error, () => about(this.game).troubles?.[error.code]);
    this.#drawPlay();
  }

  #scene() {
    if (this.#studied) {
      const before = this.#history.slice(0, this.#studied.sequence - 1);
      return new Scene(this.game, before, { advice: reviewAdvice(this.#studied) });
    }
    return new Scene(this.game, this.#history, {
      lingering: this.#lingering,
      play: this.#mayMove && ((move) => this.#choose(move)),
      chosen: this.#chosen,
      advice: hintAdvice(this.#hint),
    });
  }

  #drawPlay() {
    const retry = this.#stopped && onwardButton(t.retry, "retry", this.#exits.reopen);
    if (!this.#view) return fill(this.#dock, retry || say(t.loading, "busy"));
    const scene = this.#scene();
    withMotion(this.#board, () => refill(this.#board, this.game.board(scene)));
    refill(this.#dock, dock(scene, this.#prompt(), retry || this.#action(), this.#confirmation()));
    refill(this.#analysis, this.#panel());
    offerFocus(this.element);
  }

  #prompt() {
    if (this.#stopped) return say(t.trouble.stopped);
    if (this.#studied)
      return withRemark(say(judgement(this.game, this.#studied)), this.#studied.occasion);
    if (this.#lingering) return say(this.#log.lines().slice(0, 2).at(-1));
    if (this.#nextRound) return say(this.#log.lines().at(-1));
    const sending = this.#chosen.length > 0 && this.#view.turn <= this.#sentTurn;
    if (sending) return saySending(this.game, this.#chosen);
    const words = sayTurn(this.game, this.#view, this.#mayMove);
    if (!this.#view.over) return words;
    const remarks = [
      this.game.ending?.(this.#view),
      this.#awaitsRematch && t.friends.hostRematches,
    ];
    return remarks.some(Boolean) ? withRemark(words, t.sentences(remarks.filter(Boolean))) : words;
  }

  #action() {
    const onward = (label, key, act) => onwardButton(label, key, this.#open && act);
    if (this.#studied) return onward(t.review.back, "back", () => this.#study(null));
    if (this.#nextRound) return onward(t.nextRound, "next-round", this.#nextRound);
    if (this.#view.over && !this.#lingering) {
      if (!this.#company || this.#table.gone)
        return onward(t.playAgain, "again", this.#exits.again);
      const label = this.#table.seating.rematchId ? t.friends.joinRematch : t.friends.rematch;
      return onward(label, "again", !this.#awaitsRematch && (() => this.#rematch()));
    }
    if (isBot(me)) {
      const reclaim = () => this.#table.reclaim().catch((error) => this.#fail(error));
      return button(t.friends.reclaim, reclaim, { "data-key": "reclaim" });
    }
    return this.#hasHints && hintButton(this.#mayMove && (() => this.askHint()));
  }

  get #awaitsRematch() {
    const { keys, seating, gone } = this.#table;
    return !(keys.ownerToken || seating.rematchId || gone);
  }

  async #rematch() {
    try {
      await this.#table.goToRematch();
      if (!this.#closing.signal.aborted) this.#exits.reopen();
    } catch (error) {
      this.#fail(error);
    }
  }

  #confirmation() {
    const picks = this.#view.turn > 0 && this.game.picks?.(this.#view);
    const ready = picks && this.#mayMove && this.#chosen.length === picks.count;
    return picks && onwardButton(picks.label, "confirm", ready && (() => this.#play(this.#chosen)));
  }

  #panel() {
    if (!this.#review) return this.#hint && hintPanel(this.game, this.#view, this.#hint);
    return reviewPanel(this.game, this.#history, this.#review, {
      studied: this.#studied,
      study: (move) => this.#study(move),
      retry: () => this.#loadReview(),
      save: () => this.#saveRecord().catch((error) => this.#fail(error)),
    });
  }
}
