// Values as people read them. One that rests on few playouts has a ≈.

import { t } from "./i18n.js";

export const figure = (game, view, { value, rough }) =>
  (rough ? "≈" : "") + game.formatValue(value, view);

/** A screen reader may pass over the sign. */
export const spokenFigure = (game, view, { value, rough }) =>
  rough ? t.hint.roughly(game.formatValue(value, view)) : game.formatValue(value, view);

/** Two standard errors. A few playouts that happen to agree give no margin at all. */
export function margin(game, view, { standardError = 0 }) {
  const most = game.valuesAreScores?.(view) ? Infinity : 1;
  const size = game.formatValue(Math.min(2 * standardError, most), view).replace("-", "");
  return /[1-9]/.test(size) && `±${size}`;
}

/** The values at the two ends of a bar or a chart. Scores have no bounds, so these span them all. */
export function scale(game, view, values) {
  // Where points can be lost, a share of the top score can be below 0.
  if (!game.valuesAreScores?.(view)) return [Math.min(0, ...values), 1];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const step = 10 ** Math.floor(Math.log10(Math.max(high - low, 0.1) / 2));
  return [(Math.ceil(low / step) - 1) * step, (Math.floor(high / step) + 1) * step];
}
