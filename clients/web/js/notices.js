// Messages for the eye at the top of the page, and for a screen reader.

import { button, byId, fill, h } from "./dom.js";
import { language, t } from "./i18n.js";

const ANNOUNCEMENTS_KEPT = 8;
const shown = new Map();

/**
 * Shows one message for each topic, in place of the one before. `words` gives it in the page's
 * language. A `detail` is in English, so it is folded away in any other.
 */
export function notify(topic, words, detail) {
  const known = shown.get(topic);
  if (known?.words() === words() && known.detail === detail) return;
  shown.set(topic, { words, detail });
  drawNotices();
  byId("notices").scrollIntoView({ block: "nearest" });
}

export function dismiss(topic) {
  if (shown.delete(topic)) drawNotices();
}

export const isShown = (topic) => shown.has(topic);

export function drawNotices() {
  const notice = ([topic, { words, detail }]) =>
    h(
      "div",
      { class: "notice", "data-topic": topic },
      h("div", {}, h("p", {}, words()), detail && explanation(detail)),
      button("×", () => dismiss(topic), { class: "button quiet", "aria-label": t.close }),
    );
  fill(byId("notices"), [...shown].map(notice));
}

export function explanation(detail) {
  const words = h("p", { class: "small", lang: "en" }, detail);
  return language() === "en" ? words : h("details", {}, h("summary", {}, t.trouble.detail), words);
}

export function announce(message) {
  const announcer = byId("announcer");
  announcer.append(h("p", {}, message));
  if (announcer.children.length > ANNOUNCEMENTS_KEPT) announcer.firstChild.remove();
}
