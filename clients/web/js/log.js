// The play by play, newest first.

import { classes, fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { me } from "./seats.js";

export class Log {
  #title = h("h2");
  #list = h("ol", { class: "log", tabindex: 0 });
  element = h("section", { class: "panel" }, this.#title, this.#list);
  #game;
  #history;

  constructor(game, history) {
    this.#game = game;
    this.#history = history;
  }

  /** The sentences for one event, by default the last. */
  lines(index = this.#history.length - 1) {
    return this.#game.narrate(this.#history[index], this.#history[index - 1]?.view).filter(Boolean);
  }

  write(index = this.#history.length - 1) {
    const { kind, seat } = this.#history[index];
    const name = classes(kind === "deal" && "deal", seat === me && "own");
    const lines = this.lines(index);
    this.#list.prepend(...lines.map((line) => h("li", { class: name }, line)).reverse());
    return lines;
  }

  draw() {
    this.#title.textContent = this.#list.ariaLabel = t.log;
    fill(this.#list);
    this.#history.forEach((_, index) => this.write(index));
  }
}
