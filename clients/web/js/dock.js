// Under the board: what is going on or asked, and the buttons that answer it.

import { icon } from "./art/icons.js";
import { prompt } from "./board.js";
import { button, classes, h } from "./dom.js";
import { listed, t } from "./i18n.js";
import { me } from "./seats.js";

export const say = (words, mood) => h("p", { class: classes("prompt", mood) }, words);

/** Words with a smaller line under them. */
export const withRemark = (words, remark) =>
  h("div", {}, words, h("p", { class: "small remark" }, remark));

export const sayTurn = (game, view, asking) =>
  say(
    [view.winners.includes(me) && icon("star"), prompt(game, view)],
    classes(asking && "asking", view.over && "verdict"),
  );

export const saySending = (game, moves) =>
  say(t.sending(listed(moves.map((move) => game.moveName(move)))), "busy");

/** Each of these buttons is disabled unless it is given something to do. */
export const onwardButton = (label, key, act) =>
  button(label, act, {
    class: "button primary",
    "data-key": key,
    "data-onward": Boolean(act),
    disabled: !act,
  });

export const hintButton = (act) =>
  button([icon("bulb"), t.hint.ask], act, {
    "data-key": "hint",
    "aria-keyshortcuts": "H",
    disabled: !act,
  });

export function dock(scene, words, action, confirmation) {
  const links = scene.game.links?.(scene).filter(Boolean) ?? [];
  return [
    h("div", { class: "prompt-row" }, words, action),
    confirmation,
    scene.game.choices(scene),
    links.length > 0 && h("div", { class: "links" }, links),
  ];
}
