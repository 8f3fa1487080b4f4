// The people at a table with friends: who has come, their links, and what the host may change.

import { avatar } from "./art/icons.js";
import { openDialog } from "./dialogs.js";
import { button, h, refill } from "./dom.js";
import { listed, seatName, t } from "./i18n.js";
import { invitationLink, isLoopback, isTokenTyped } from "./links.js";
import { announce } from "./notices.js";
import { isAwaited, isBot, me, players } from "./seats.js";

const SIDE_COLOURS = 7;

const seatsWhere = (wanted) => [...players.keys()].filter(wanted);

function status(seat) {
  if (players[seat].standIn) return "standIn";
  if (isAwaited(seat)) return seat === me ? "offered" : "awaited";
  return isBot(seat) ? "bot" : "seated";
}

/** Everybody in the order of play. `extra` may add to a seat's row. */
export function roster(extra) {
  const row = (_, seat) =>
    h(
      "li",
      { "data-seat": seat },
      h(
        "div",
        { class: "who" },
        h("span", { class: `avatar side-${seat % SIDE_COLOURS}` }, avatar(seat)),
        h("b", {}, seatName(seat)),
      ),
      h("span", { class: "small" }, t.friends.statuses[status(seat)]),
      extra?.(seat),
    );
  return h("ol", { class: "roster" }, players.map(row));
}

export const terms = ({ hintsOff, seeded }) => [
  hintsOff && h("p", { class: "small" }, t.friends.hintsOff),
  seeded && h("p", { class: "small" }, t.friends.seeded),
];

/** What has changed between two seatings, as functions that give the words. */
function news(before, now) {
  const ofSeat = (player, seat) => {
    const earlier = before.players[seat];
    const tell = (what) => () => t.friends.news[what](seatName(seat));
    if (player.bot && earlier.bot) return undefined;
    if (player.bot) return tell(seat === me ? "yoursTaken" : player.standIn ? "taken" : "filled");
    if (earlier.bot) return tell(seat === me ? "youAreBack" : "back");
    return earlier.invited && !player.invited && tell("joined");
  };
  return [
    ...now.players.map(ofSeat),
    now.hintsOff !== before.hintsOff && (() => t.friends[now.hintsOff ? "hintsOff" : "hintsOn"]),
    now.rematchId !== before.rematchId && (() => t.friends.news.rematch),
  ].filter(Boolean);
}

export class Company {
  element = h("div", { class: "company" });
  #list = h("div", { class: "stack" });
  #table;
  #fail;
  #seating;
  #news = [];
  /** The seat whose link was last copied, and the one whose hand-over waits to be confirmed. */
  #copied;
  #doubted;

  constructor(table, fail) {
    this.#table = table;
    this.#fail = fail;
  }

  /** Takes in the table's seating. */
  update() {
    const [before, now] = [this.#seating, this.#table.seating];
    this.#seating = now;
    if (before && before !== now) {
      this.#news = news(before, now);
      for (const words of this.#news) announce(words());
    }
    this.draw();
  }

  /** By the person's next move it has been read. */
  dropNews() {
    this.#news = [];
    this.draw();
  }

  open() {
    this.#copied = this.#doubted = undefined;
    this.draw();
    openDialog(t.friends.title, this.#list);
  }

  close() {
    this.#list.closest("dialog")?.close();
  }

  draw() {
    if (!this.#seating) return;
    const awaited = seatsWhere(isAwaited).map(seatName);
    const people = seatsWhere((seat) => seat !== me && !isBot(seat)).map(seatName);
    const lines = [
      ...this.#news.map((words) => words()),
      awaited.length > 0 && t.friends.awaiting(listed(awaited)),
    ].filter(Boolean);
    const usual = people.length ? t.friends.playingWith(listed(people)) : t.friends.onlyBots;
    refill(
      this.element,
      h("p", { class: "small" }, lines.length ? t.sentences(lines) : usual),
      button(t.friends.title, () => this.open(), { "data-key": "players" }),
    );
    // A change to a finished table would not reach its rematch.
    const open = !this.#seating.rematchId;
    const hosting = open && Boolean(this.#table.keys.ownerToken);
    refill(
      this.#list,
      hosting && awaited.length > 0 && this.#advice(),
      roster((seat) => (seat === me ? open && this.#reclaim() : hosting && this.#controls(seat))),
      terms({ ...this.#seating, hintsOff: !hosting && this.#seating.hintsOff }),
      hosting && this.#hints(),
    );
  }

  #advice() {
    const cautions = [isLoopback() && t.friends.loopback, isTokenTyped() && t.friends.needToken];
    return [
      h("p", {}, t.friends.sendLinks),
      cautions.map((words) => words && h("p", { class: "small" }, words)),
    ];
  }

  #reclaim() {
    const reclaim = () => this.#table.reclaim().catch(this.#fail);
    return isBot(me) && button(t.friends.reclaim, reclaim, { "data-key": "reclaim" });
  }

  #controls(seat) {
    if (isBot(seat)) return undefined;
    const doubt = (doubted) => {
      this.#doubted = doubted;
      this.draw();
      this.#list.querySelector("[data-key=sure]")?.scrollIntoView({ block: "nearest" });
    };
    const handOver = () => {
      doubt(undefined);
      this.#table.handOver(seat).catch(this.#fail);
    };
    const key = { "data-key": `hand-over-${seat}` };
    const warning = t.friends.handOverMeans[isAwaited(seat) ? "awaited" : "seated"];
    return [
      this.#doubted !== seat &&
        button(t.friends.handOver, () => doubt(seat), { class: "link", ...key }),
      isAwaited(seat) && this.#link(seat),
      this.#doubted === seat &&
        h(
          "div",
          { class: "row" },
          h("p", { class: "small" }, warning),
          button(t.friends.cancel, () => doubt(undefined), key),
          button(t.friends.handOver, handOver, { class: "button primary", "data-key": "sure" }),
        ),
    ];
  }

  #link(seat) {
    const { tableId, invitations } = this.#table.keys;
    const input = h("input", {
      type: "text",
      readonly: true,
      value: invitationLink(tableId, invitations[seat]),
      "aria-label": t.friends.linkFor(seatName(seat)),
      "data-key": `link-${seat}`,
      on: { focus: () => input.select() },
    });
    const copy = ({ currentTarget }) => {
      input.focus();
      // A page on plain HTTP, as on a home network, has no navigator.clipboard.
      if (!document.execCommand("copy")) return;
      this.#copied = seat;
      currentTarget.focus();
      this.draw();
    };
    const label = this.#copied === seat ? t.friends.copied : t.friends.copy;
    return h("div", { class: "row" }, input, button(label, copy, { "data-key": `copy-${seat}` }));
  }

  #hints() {
    const change = ({ target }) =>
      this.#table.setHints(target.checked).catch((error) => {
        this.draw();
        this.#fail(error);
      });
    const box = { type: "checkbox", checked: !this.#seating.hintsOff, "data-key": "hints" };
    return h(
      "label",
      { class: "check" },
      h("input", { ...box, on: { change } }),
      t.friends.allowHints,
    );
  }
}
