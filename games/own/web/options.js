// An own game's options in the lobby. The type of its default tells what each one takes.

import { checkbox, numberField, textField } from "../../js/fields.js";

/** Keeps an option called "level" apart from the lobby's own. */
const keyOf = (name) => `option-${name}`;

function readList(text, example) {
  const items = text
    .split(/[,、，]/)
    .map((item) => item.trim())
    .filter(Boolean);
  if (typeof example === "string") return items;
  // What is not a number, true or false goes as it was typed, for the server to explain.
  const read = (item) => {
    try {
      return JSON.parse(item.normalize("NFKC"));
    } catch {
      return item;
    }
  };
  return items.map(read);
}

export function lobbyPart({ id, seatCounts, defaultRules }) {
  const { players = seatCounts[0], ...others } = defaultRules.own.options ?? {};
  const options = Object.entries(others);
  const written = (usual) => (Array.isArray(usual) ? usual.join(", ") : usual);
  const read = (value, usual) => (Array.isArray(usual) ? readList(value, usual[0]) : value);
  const field = (setup, [name, usual]) => {
    const label = name.replaceAll("_", " ");
    if (typeof usual === "boolean") return checkbox(label, setup, keyOf(name));
    if (typeof usual !== "number") return textField(label, setup, keyOf(name));
    return numberField(label, setup, keyOf(name), undefined, undefined, { step: "any" });
  };
  return {
    defaults: () => ({
      players,
      ...Object.fromEntries(options.map(([name, usual]) => [keyOf(name), written(usual)])),
    }),
    fields: (setup) => options.map((option) => field(setup, option)),
    rules(setup) {
      const chosen = options.map(([name, usual]) => [name, read(setup[keyOf(name)], usual)]);
      if (seatCounts.length > 1) chosen.push(["players", setup.players]);
      return { own: { game: id, options: Object.fromEntries(chosen) } };
    },
  };
}
