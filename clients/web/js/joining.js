// The screen of an invitation: who is at the table, and the person's name.

import { call, persist, report } from "./api.js";
import { roster, terms } from "./company.js";
import { h, refill } from "./dom.js";
import { showFault } from "./fields.js";
import { GAMES } from "./games.js";
import { nameField, ownName, replacing } from "./guests.js";
import { about, t } from "./i18n.js";
import { joinTable, savedKeys, unfinishedJoin } from "./keys.js";
import { notify } from "./notices.js";
import { setSeats } from "./seats.js";

const REFUSALS = {
  failed_precondition: "spent",
  not_found: "unknown",
  invalid_argument: "unknown",
};

export class JoinScreen {
  element = h("form", {
    class: "lobby joining",
    novalidate: true,
    on: { submit: (event) => this.#submit(event) },
  });
  #closed = false;
  #busy = false;
  #invited;
  #offer;
  #exits;
  #drawPage;

  /** `invited` has the `tableId` and the `invitation`. `exits` has `match` and `lobby`. */
  constructor(invited, exits, drawPage) {
    this.#invited = invited;
    this.#exits = exits;
    this.#drawPage = drawPage;
    // An exit may be taken at once, which must be after this screen is shown.
    queueMicrotask(() => this.#look().catch((error) => this.#leave(error)));
  }

  close() {
    this.#closed = true;
  }

  draw() {
    if (!this.game) return refill(this.element, h("p", { class: "busy" }, t.loading));
    const { title, blurb } = about(this.game);
    const { seat = 0, seating } = this.#offer;
    const saved = savedKeys(this.game.id);
    const join = { class: "button primary large", "data-key": "join" };
    setSeats(seat, seating.players);
    refill(
      this.element,
      h("h2", { class: "tagline" }, t.friends.invitedTo(title)),
      h(
        "div",
        { class: "panel setup" },
        h("p", { class: "blurb" }, blurb),
        roster(),
        terms(seating),
        nameField(),
        h("button", join, h("span", { class: this.#busy && "busy" }, t.friends.join)),
        h("p", { class: "small" }, t.friends.once),
        saved && h("p", { class: "small" }, replacing(saved)),
      ),
    );
  }

  async #look() {
    const { invitation } = this.#invited;
    for (const game of invitation ? GAMES.values() : []) {
      const keys = savedKeys(game.id);
      if (keys?.invitation === invitation) return this.#exits.match(game);
      if (keys?.invitations?.includes(invitation)) {
        this.#exits.match(game);
        return notify("error", () => t.friends.ownLink);
      }
    }
    try {
      this.#offer = await persist(() => call("TableService/GetInvitation", this.#invited));
    } catch (error) {
      // It may be this browser that used the link, and never heard the answer.
      const begun = error.code === "failed_precondition" && unfinishedJoin(this.#invited);
      if (!begun) throw error;
      return this.#join(begun.game, "");
    }
    if (this.#closed) return;
    this.game = GAMES.get(this.#offer.game);
    if (!this.game) throw new Error(`the page of ${this.#offer.game} could not be loaded`);
    this.#drawPage();
  }

  async #submit(event) {
    event.preventDefault();
    if (this.#busy || showFault(this.element)) return;
    this.#busy = true;
    this.draw();
    try {
      await this.#join(this.game.id, ownName());
    } catch (error) {
      this.#busy = false;
      this.draw();
      if (error.code === "invalid_argument") report(error);
      else this.#leave(error);
    }
  }

  async #join(gameId, name) {
    await joinTable(gameId, this.#invited, name);
    if (!this.#closed) this.#exits.match(GAMES.get(gameId));
  }

  #leave(error) {
    if (this.#closed) return;
    this.#exits.lobby();
    const refusal = REFUSALS[error.code];
    if (refusal) notify("error", () => t.friends.refusals[refusal]);
    else report(error);
  }
}
