// The first screen: choose a game, a level, the rules and who plays.

import { report } from "./api.js";
import { button, h, refill } from "./dom.js";
import { pointAt, segments, showFault } from "./fields.js";
import { GAMES } from "./games.js";
import { guestDefaults, guestFields, guestRequest, replacing } from "./guests.js";
import { about, t } from "./i18n.js";
import { createTable, forgetTable, savedKeys } from "./keys.js";
import { dismiss, notify } from "./notices.js";
import { Setup } from "./setup.js";
import { kept } from "./store.js";

export class Lobby {
  element = h("form", {
    class: "lobby",
    novalidate: true,
    on: {
      submit: (event) => this.#deal(event),
      input: () => this.#eachSetup("save"),
      change: () => this.#eachSetup("save"),
    },
  });
  #closing = new AbortController();
  #offers;
  #offer;
  #setup;
  #guests;
  #open;
  #dealing = false;

  /** `offers` are the server's games. `open` takes a game, and whether its table is an old one. */
  constructor(offers, gameId, open) {
    this.#offers = offers;
    this.#open = open;
    this.#select(gameId ?? kept.get("game"));
    const followOtherTab = () => {
      this.#eachSetup("load");
      this.draw();
    };
    addEventListener("storage", followOtherTab, { signal: this.#closing.signal });
  }

  close() {
    this.#closing.abort();
  }

  draw() {
    const { game } = this;
    const setup = this.#setup.values;
    const redraw = () => this.draw();
    const bots = this.#offer.bots.map(({ name }) => name);
    const levels = Object.entries(t.levels).filter(([level]) => bots.includes(level));
    const counts = this.#offer.seatCounts.toSorted((a, b) => a - b).map((count) => [count, count]);
    refill(
      this.element,
      h("h2", { class: "tagline" }, t.tagline),
      h(
        "div",
        { class: "tiles", role: "radiogroup", "aria-label": t.game },
        this.#offers.map(({ id }) => this.#tile(GAMES.get(id))),
      ),
      h(
        "div",
        { class: "panel setup" },
        h("p", { class: "blurb" }, about(game).blurb),
        h(
          "div",
          { class: "fields" },
          segments(t.level, setup, "level", levels),
          counts.length > 1 && segments(t.players, setup, "players", counts, redraw),
          game.fields(setup, redraw),
        ),
        guestFields(game, setup, this.#guests.values, redraw),
        this.#starts(),
      ),
    );
  }

  #select(gameId) {
    this.#offer = this.#offers.find(({ id }) => id === gameId) ?? this.#offers[0];
    this.game = GAMES.get(this.#offer.id);
    this.#setup = Setup.ofRules(this.game, this.#offer);
    const mostSeats = Math.max(...this.#offer.seatCounts);
    this.#guests = new Setup(`guests.${this.game.id}`, guestDefaults(mostSeats));
    kept.set("game", this.game.id);
  }

  #eachSetup(method) {
    for (const setup of [this.#setup, this.#guests]) setup[method]();
  }

  /** A listener that makes a change and then shows it. */
  #drawing(change) {
    return () => {
      change();
      dismiss("error");
      this.draw();
    };
  }

  #tile(game) {
    return h(
      "label",
      { class: `tile game-${game.folder}` },
      h("input", {
        type: "radio",
        name: "game",
        value: game.id,
        checked: game === this.game,
        "data-key": `game-${game.id}`,
        on: { change: this.#drawing(() => this.#select(game.id)) },
      }),
      h("span", { class: "showcase", "aria-hidden": "true" }, game.showcase()),
      h("strong", {}, about(game).title),
    );
  }

  #starts() {
    const { game } = this;
    const saved = savedKeys(game.id);
    const link = (label, key, change) =>
      button(label, this.#drawing(change), { class: "link", "data-key": key });
    const deal = { class: "button primary large", "data-key": "deal" };
    return h(
      "div",
      { class: "starts" },
      h("button", deal, this.#dealing ? h("span", { class: "busy" }, t.dealing) : t.deal),
      saved && button(t.resume, () => this.#open(game, true), { class: "button large" }),
      saved && h("p", { class: "small" }, replacing(saved)),
      h(
        "div",
        { class: "links" },
        saved && link(t.forget, "forget", () => forgetTable(game.id)),
        link(t.reset, "reset", () => this.#eachSetup("reset")),
      ),
    );
  }

  async #deal(event) {
    event.preventDefault();
    if (this.#dealing || showFault(this.element)) return;
    const { game } = this;
    const setup = this.#setup.values;
    this.#dealing = true;
    this.draw();
    let refusal;
    try {
      const company = guestRequest(setup, this.#guests.values);
      await createTable({ game: game.id, rules: game.rules(setup), ...company }, setup.level);
      if (!this.#closing.signal.aborted) this.#open(game, false);
    } catch (error) {
      refusal = game.refusal?.(error, setup);
      if (refusal) return dismiss("error");
      // A refusal begins with the path of the option at fault.
      const option = error.message.match(/^[\w.]*?(\w+):/)?.[1];
      report(error, () => about(game).refusals?.[option] ?? about(game).troubles?.[error.code]);
    } finally {
      this.#dealing = false;
      this.draw();
      const input = refusal && this.element.querySelector(`[name="${CSS.escape(refusal.field)}"]`);
      if (input) pointAt(input, refusal.words);
      else if (refusal) notify("error", () => refusal.words);
    }
  }
}
