// One game's settings in the lobby. The browser keeps each as soon as it is changed.

import { kept } from "./store.js";

const FIRST_LEVEL = "casual";

export class Setup {
  #key;
  #defaults;
  #saved;

  constructor(key, defaults) {
    this.#key = key;
    this.#defaults = defaults;
    this.load();
  }

  /** The level and the rules. */
  static ofRules(game, offer) {
    const [rules] = Object.values(offer.defaultRules);
    const defaults = { level: FIRST_LEVEL, ...game.defaults(rules) };
    const setup = new Setup(`setup.${game.id}`, defaults);
    // A user's own game may have been rewritten for other numbers of players.
    if (!offer.seatCounts.includes(setup.values.players)) setup.values.players = defaults.players;
    return setup;
  }

  load() {
    this.values = { ...structuredClone(this.#defaults), ...kept.get(this.#key) };
    this.#saved = structuredClone(this.values);
  }

  /** Writes only what has changed here, so that it undoes nothing from another tab. */
  save() {
    const changes = Object.entries(this.values).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(this.#saved[name]),
    );
    kept.set(this.#key, { ...kept.get(this.#key), ...Object.fromEntries(changes) });
    this.#saved = structuredClone(this.values);
  }

  reset() {
    kept.set(this.#key, undefined);
    this.load();
  }
}
