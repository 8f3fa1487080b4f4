import { button, h } from "./dom.js";
import { about, t } from "./i18n.js";

/** Opens a modal dialog, which removes itself when closed. */
export function openDialog(title, ...body) {
  const dialog = h(
    "dialog",
    { "aria-label": title, on: { close: () => dialog.remove() } },
    h(
      "header",
      {},
      h("h2", {}, title),
      button("×", () => dialog.close(), { class: "button quiet", "aria-label": t.close }),
    ),
    body,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A link that opens a dialog of the same name, with what `body` gives. */
export const dialogLink = (title, key, body) =>
  button(title, () => openDialog(title, body()), { class: "link", "data-key": key });

/** Resolves to the server's bearer token, or to "" if the person gives none. */
export function askForToken(refusedBefore) {
  const input = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "off",
    // A header can carry nothing else.
    pattern: "\\s*[!-~]+\\s*",
  });
  const dialog = openDialog(
    t.token.title,
    h(
      "form",
      { method: "dialog", class: "stack" },
      h("p", {}, refusedBefore ? t.token.wrong : t.token.why),
      h("label", { class: "field" }, h("span", {}, t.token.label), input),
      h("button", { class: "button primary", value: "given" }, t.token.submit),
    ),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? input.value.trim() : ""));
  });
}

export function showHelp(game) {
  const { title, credit, help } = about(game);
  openDialog(
    `${t.howToPlay}: ${title}`,
    h("div", { class: "showcase", "aria-hidden": "true" }, game.showcase()),
    h(
      "div",
      { class: "rules" },
      help.map(([heading, rule]) => [heading && h("h3", {}, heading), h("p", {}, rule)]),
    ),
    h("p", { class: "small" }, credit),
    h("h3", {}, t.keys.title),
    h("p", { class: "small" }, t.keys.text),
  );
}
