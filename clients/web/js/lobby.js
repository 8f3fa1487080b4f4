// The first screen: choose a game, a level and the rules.

import { report } from "./api.js";
import { button, h, refill } from "./dom.js";
import { segments } from "./fields.js";
import { GAMES } from "./games.js";
import { t } from "./i18n.js";
import { kept } from "./store.js";
import { createTable, savedKeys } from "./table.js";

const FIRST_LEVEL = "casual";

export class Lobby {
  element = h("form", { class: "lobby", on: { submit: (event) => this.#deal(event) } });
  #offers;
  #open;
  #setups = new Map();
  #dealing = false;

  /** `offers` are the server's games. `open` takes a game, and whether its table is an old one. */
  constructor(offers, gameId, open) {
    this.#offers = offers;
    this.#open = open;
    this.game = GAMES.get(this.#offer(gameId)?.id ?? offers[0].id);
  }

  close() {
    this.#open = () => {};
  }

  draw() {
    const { game } = this;
    const offer = this.#offer(game.id);
    const setup = this.#setup();
    const redraw = () => this.draw();
    const levels = Object.entries(t.levels);
    const counts = offer.seatCounts.toSorted().map((count) => [count, count]);
    const saved = savedKeys(game.id);
    refill(
      this.element,
      h("h2", { class: "tagline" }, t.tagline),
      h(
        "div",
        { class: "tiles", role: "radiogroup", "aria-label": t.game },
        this.#offers.map(({ id }) => this.#tile(id)),
      ),
      h(
        "div",
        { class: "panel setup" },
        h(
          "div",
          { class: "fields" },
          segments(t.level, setup, "level", levels),
          counts.length > 1 && segments(t.players, setup, "players", counts, redraw),
          game.fields(setup, redraw),
        ),
        h(
          "div",
          { class: "starts" },
          h("button", { class: "button primary large", "data-key": "deal" }, t.deal),
          saved && button(t.resume, () => this.#open(game, true), { class: "button large" }),
          saved && h("p", { class: "small" }, t.replaces),
        ),
      ),
    );
  }

  #offer(gameId) {
    return this.#offers.find(({ id }) => id === gameId);
  }

  #setup() {
    const { id } = this.game;
    if (!this.#setups.has(id)) {
      const [rules] = Object.values(this.#offer(id).defaultRules);
      const setup = {
        level: FIRST_LEVEL,
        ...this.game.defaults(rules),
        ...kept.get(`setup.${id}`),
      };
      this.#setups.set(id, setup);
    }
    return this.#setups.get(id);
  }

  #tile(id) {
    const game = GAMES.get(id);
    const change = () => {
      this.game = game;
      this.draw();
    };
    return h(
      "label",
      { class: `tile game-${id}` },
      h("input", {
        type: "radio",
        name: "game",
        value: id,
        checked: game === this.game,
        "data-key": id,
        on: { change },
      }),
      h("span", { class: "showcase" }, game.showcase()),
      h("span", { class: "about" }, h("strong", {}, t[id].title), h("span", {}, t[id].blurb)),
    );
  }

  async #deal(event) {
    event.preventDefault();
    if (this.#dealing) return;
    this.#dealing = true;
    const { game } = this;
    const setup = this.#setup();
    try {
      await createTable(game.id, game.rules(setup), setup.players, setup.level);
      kept.set(`setup.${game.id}`, setup);
      this.#open(game, false);
    } catch (error) {
      report(error);
    } finally {
      this.#dealing = false;
    }
  }
}
