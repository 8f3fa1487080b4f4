// An own game's options in the lobby. The type of its default tells what each one takes.

import { checkbox, numberField, textField } from "../../js/fields.js";
import { t } from "../../js/i18n.js";

/** Keeps an option called "level" apart from the lobby's own. */
const keyOf = (name) => `option-${name}`;

/** What is not JSON goes as it was typed, for the server to take or to explain. */
function readValue(text) {
  try {
    return JSON.parse(text.normalize("NFKC"));
  } catch {
    return text;
  }
}

const isPlain = (value) => typeof value !== "object";

/** A list is typed with commas, unless that would not give it back. */
const isSimpleList = (usual) =>
  Array.isArray(usual) &&
  usual.every((item) => isPlain(item) && typeof item === typeof usual[0]) &&
  JSON.stringify(readList(usual.join(), usual)) === JSON.stringify(usual);

function readList(text, usual) {
  const items = text
    .split(/[,、，]/)
    .map((item) => item.trim())
    .filter(Boolean);
  return typeof usual[0] === "string" ? items : items.map(readValue);
}

function written(usual) {
  if (isPlain(usual)) return usual;
  return isSimpleList(usual) ? usual.join(", ") : (JSON.stringify(usual ?? undefined) ?? "");
}

function read(typed, usual) {
  if (isPlain(usual)) return typed;
  return isSimpleList(usual)
    ? readList(String(typed), usual)
    : readValue(String(typed).trim() || "null");
}

export function lobbyPart({ id, seatCounts, defaultRules }) {
  const { players = seatCounts[0], ...others } = defaultRules.own.options ?? {};
  const options = Object.entries(others);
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
    refusal({ code, message }, setup) {
      const at = (name) => ({ field: name === "players" ? name : keyOf(name) });
      for (const name of [...Object.keys(others), "players"]) {
        const prefix = `rules.${name}: `;
        if (message.startsWith(prefix)) return { ...at(name), words: message.slice(prefix.length) };
      }
      // Rules that fail as they deal may never have been meant for such an option.
      const [changed] =
        options.find(([name, usual]) => setup[keyOf(name)] !== written(usual)) ?? [];
      const mayBeAtFault =
        changed && code === "failed_precondition" && /may not allow/.test(message);
      return mayBeAtFault ? { ...at(changed), words: t.own.cannotDeal } : undefined;
    },
    rules(setup) {
      const chosen = options.map(([name, usual]) => [name, read(setup[keyOf(name)], usual)]);
      if (seatCounts.length > 1) chosen.push(["players", setup.players]);
      return { own: { game: id, options: Object.fromEntries(chosen) } };
    },
  };
}
