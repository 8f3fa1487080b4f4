// The screen of a match. It shows the table's events one by one, at a pace that a person can follow.

import { report } from "./api.js";
import { icon } from "./art/icons.js";
import { prompt, Scene } from "./board.js";
import { button, classes, fill, h, refill } from "./dom.js";
import { hintPanel } from "./hint.js";
import { t } from "./i18n.js";
import { offerFocus } from "./keyboard.js";
import { announce, dismiss } from "./notices.js";
import { rest, speed, withMotion } from "./pace.js";
import { reviewPanel } from "./review.js";
import { Table } from "./table.js";

const LINGER_BEATS = 1.7;

export class MatchScreen {
  #closing = new AbortController();
  #table;
  #exits;
  #history = [];
  #shownAt = 0;
  #lingering = false;
  /** The turn for which a move has been sent. */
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
  #logTitle = h("h2");
  #log = h("ol", { class: "log", tabindex: 0 });

  /**
   * A `resumed` match skips to where it stands.
   * `exits` has `again` for a new match, `reopen` for this one, and `expired`.
   */
  constructor(game, keys, resumed, exits) {
    this.game = game;
    this.#exits = exits;
    this.#table = new Table(keys, this.#closing.signal);
    this.element = h(
      "div",
      { class: `match game-${game.id}` },
      h("div", { class: "play" }, this.#board, this.#dock),
      h("aside", {}, this.#analysis, h("section", { class: "panel" }, this.#logTitle, this.#log)),
    );
    this.#follow(resumed).catch((error) => {
      this.#stopped = true;
      this.#fail(error);
    });
  }

  close() {
    this.#closing.abort();
  }

  /** Draws everything anew, as after a change of language. */
  draw() {
    this.#logTitle.textContent = this.#log.ariaLabel = t.log;
    fill(this.#log);
    this.#history.forEach((_, index) => this.#writeLog(index));
    this.#drawPlay();
  }

  async askHint() {
    if (!this.#mayMove || this.#hint) return;
    const asked = (this.#hint = { pending: true });
    this.#drawPlay();
    try {
      const hint = await this.#table.hint();
      if (this.#hint !== asked) return;
      this.#hint = hint;
      announce(t.hint.spoken(this.game.moveName(hint.move)));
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
    return this.#view?.turn > this.#sentTurn && !this.#lingering && !this.#stopped;
  }

  async #follow(resumed) {
    const { signal } = this.#closing;
    const past = resumed ? await this.#table.sequence() : 0;
    for await (const event of this.#table.events()) {
      if (event.sequence <= past) {
        this.#history.push(event);
        if (event.sequence === past) this.draw();
        continue;
      }
      if (event.seat) await rest(1, this.#shownAt, signal);
      await this.#show(event);
    }
    await this.#loadReview();
  }

  async #show(event) {
    const { game } = this;
    if (event.view.turn !== this.#view?.turn) this.#hint = null;
    this.#history.push(event);
    this.#writeLog(this.#history.length - 1).forEach(announce);
    // A secret move changes nothing in sight, and a redraw could swallow the person's own click.
    if (!event.kind) return;
    if (game.lingers(event) && speed() !== "instant") {
      this.#lingering = true;
      this.#drawPlay();
      await rest(LINGER_BEATS, performance.now(), this.#closing.signal);
      this.#lingering = false;
    }
    const roundEnded =
      event.view.phase === "round_over" && new Promise((resolve) => (this.#nextRound = resolve));
    this.#drawPlay();
    if (event.view.turn || event.view.over) announce(prompt(game, event.view));
    if (event.view.turn || event.view.over || roundEnded)
      this.#dock.scrollIntoView({ block: "nearest" });
    await roundEnded;
    this.#nextRound = null;
    this.#shownAt = performance.now();
  }

  async #play(move) {
    if (!this.#mayMove) return;
    const { turn } = this.#view;
    this.#sentTurn = turn;
    this.#hint = null;
    dismiss("error");
    this.#drawPlay();
    try {
      await this.#table.play(move, turn);
    } catch (error) {
      // Another tab has played this turn, and its move is on its way here as an event.
      if (error.code === "failed_precondition") return;
      this.#sentTurn = turn - 1;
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
    if (error.code === "not_found") return this.#exits.expired();
    report(error);
    this.#drawPlay();
  }

  #writeLog(index) {
    const event = this.#history[index];
    const lines = this.game.narrate(event, this.#history[index - 1]?.view).filter(Boolean);
    const kind = classes(event.kind === "deal" && "deal", event.seat === 0 && "own");
    this.#log.prepend(...lines.map((line) => h("li", { class: kind }, line)).reverse());
    return lines;
  }

  #scene() {
    if (this.#studied) {
      const { sequence, move, value, bestMove, bestValue } = this.#studied;
      const advice = {
        best: bestMove,
        values: new Map([
          [move, value],
          [bestMove, bestValue],
        ]),
      };
      return new Scene(this.game, this.#history.slice(0, sequence - 1), { advice });
    }
    const { move, candidates } = this.#hint ?? {};
    return new Scene(this.game, this.#history, {
      lingering: this.#lingering,
      play: this.#mayMove ? (chosen) => this.#play(chosen) : undefined,
      advice: candidates && {
        best: move,
        values: new Map(candidates.map((c) => [c.move, c.value])),
      },
    });
  }

  #drawPlay() {
    const retry = this.#stopped && button(t.retry, this.#exits.reopen, { class: "button primary" });
    if (!this.#view) return fill(this.#dock, retry || h("p", { class: "prompt" }, t.loading));
    const scene = this.#scene();
    withMotion(this.#board, () => refill(this.#board, this.game.board(scene)));
    refill(
      this.#dock,
      h("div", { class: "prompt-row" }, this.#prompt(), retry || this.#action()),
      this.game.choices(scene),
    );
    refill(this.#analysis, this.#panel());
    offerFocus(this.element);
  }

  #prompt() {
    const view = this.#view;
    if (this.#studied) {
      const names = [this.#studied.move, this.#studied.bestMove].map(this.game.moveName);
      return h(
        "p",
        { class: "prompt" },
        this.#studied.loss ? t.review.instead(...names) : t.review.fine(names[0]),
      );
    }
    if (this.#lingering || this.#nextRound) {
      const lines = this.game
        .narrate(this.#history.at(-1), this.#history.at(-2).view)
        .filter(Boolean);
      return h("p", { class: "prompt" }, this.#lingering ? lines[1] : lines.at(-1));
    }
    const mood = classes("prompt", this.#mayMove && "asking", view.over && "verdict");
    return h(
      "p",
      { class: mood },
      view.winners.includes(0) && icon("star"),
      prompt(this.game, view),
    );
  }

  #action() {
    const onward = (label, act, key) =>
      button(label, act, { class: "button primary", "data-key": key, "data-onward": true });
    if (this.#studied) return onward(t.review.back, () => this.#study(null), "back");
    if (this.#nextRound) return onward(t.nextRound, this.#nextRound, "next-round");
    if (this.#view.over && !this.#lingering) return onward(t.playAgain, this.#exits.again, "again");
    return button([icon("bulb"), t.hint.ask], () => this.askHint(), {
      "data-key": "hint",
      "aria-keyshortcuts": "H",
      disabled: !this.#mayMove,
    });
  }

  #panel() {
    if (!this.#review) return this.#hint && hintPanel(this.game, this.#view, this.#hint);
    return reviewPanel(this.game, this.#view, this.#review, {
      studied: this.#studied,
      study: (move) => this.#study(move),
      retry: () => this.#loadReview(),
      save: () => this.#saveRecord().catch((error) => this.#fail(error)),
    });
  }
}
