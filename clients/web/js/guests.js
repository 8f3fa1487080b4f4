// The lobby's choice of who sits where: a bot or a friend in each seat.

import { h, range } from "./dom.js";
import { checkbox, segments, textField } from "./fields.js";
import { t } from "./i18n.js";
import { isLoopback } from "./links.js";
import { ENGINE, kept } from "./store.js";

const LONGEST_NAME = 40;

/** The browser remembers the person's name, for every game. */
export function nameField() {
  const limits = { required: true, maxlength: LONGEST_NAME, pattern: ".*\\S.*" };
  const field = textField(t.friends.name, { nickname: ownName() }, "nickname", {
    ...limits,
    autocomplete: "nickname",
  });
  field.addEventListener("input", ({ target }) => kept.set("name", target.value));
  return field;
}

export const ownName = () => kept.get("name") ?? "";

/** What would be lost by sitting down at another table of the game. */
export const replacing = (keys) =>
  keys.invitations ? t.friends.endsTable : keys.invitation ? t.friends.leavesTable : t.replaces;

const otherSeats = ({ players }) => range(players - 1, 1);

const isFriend = (guests, seat) => guests[`seat${seat}`] === "friend";

const hasFriends = (setup, guests) => otherSeats(setup).some((seat) => isFriend(guests, seat));

export const guestDefaults = (seats) => ({
  ...Object.fromEntries(range(seats - 1, 1).map((seat) => [`seat${seat}`, "bot"])),
  hints: true,
});

export function guestFields(game, setup, guests, redraw) {
  // No friend can reach a table that is kept in this browser.
  if (ENGINE) return [];
  const choice = (seat) => {
    const name = t.player(seat + 1);
    const legend = game.partner?.(setup) === seat ? t.friends.asPartner(name) : name;
    return segments(legend, guests, `seat${seat}`, Object.entries(t.friends.kinds), redraw);
  };
  return [
    setup.players > 1 && h("div", { class: "fields" }, otherSeats(setup).map(choice)),
    hasFriends(setup, guests) &&
      h(
        "div",
        { class: "fields hosting" },
        nameField(),
        checkbox(t.friends.allowHints, guests, "hints"),
        h("p", { class: "small wide" }, isLoopback() ? t.friends.loopback : t.friends.getLinks),
      ),
  ];
}

/** The part of CreateTable's request that says who plays. */
export function guestRequest(setup, guests) {
  const others = otherSeats(setup).map((seat) =>
    isFriend(guests, seat) ? { invited: true } : { bot: { name: setup.level } },
  );
  if (!hasFriends(setup, guests)) return { players: [{}, ...others] };
  return { players: [{ name: ownName() }, ...others], hintsOff: !guests.hints };
}
