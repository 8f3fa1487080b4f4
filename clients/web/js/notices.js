// Messages for the eye at the top of the page, and for a screen reader.

import { button, byId, h } from "./dom.js";
import { t } from "./i18n.js";

const ANNOUNCEMENTS_KEPT = 8;
const shown = new Map();

/** Shows one message for each topic, in place of the one before. */
export function notify(topic, message) {
  if (shown.get(topic)?.firstChild.textContent === message) return;
  dismiss(topic);
  const notice = h(
    "div",
    { class: "notice", "data-topic": topic },
    h("p", {}, message),
    button("×", () => dismiss(topic), { class: "button quiet", "aria-label": t.close }),
  );
  shown.set(topic, notice);
  byId("notices").append(notice);
}

export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export function announce(message) {
  const announcer = byId("announcer");
  announcer.append(h("p", {}, message));
  if (announcer.children.length > ANNOUNCEMENTS_KEPT) announcer.firstChild.remove();
}
