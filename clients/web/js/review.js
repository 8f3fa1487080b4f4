// After a match: a chart of the person's prospects, move by move, with the mistakes marked.

import { button, classes, h, svg } from "./dom.js";
import { t, valueName } from "./i18n.js";

const PLOT = { left: 38, right: 328, top: 14, bottom: 150 };

/** Another move is called better only if the difference is too large to be noise. */
export function judgement(game, { move, bestMove, mistake, forced }) {
  if (mistake) return t.review.instead(game.moveName(move), game.moveName(bestMove));
  return t.review[forced ? "forced" : "fine"](game.moveName(move));
}

export const reviewAdvice = ({ move, value, bestMove, bestValue, mistake }) => ({
  best: mistake && bestMove,
  values: new Map([[move, value], ...(mistake ? [[bestMove, bestValue]] : [])]),
});

export function reviewPanel(game, view, review, { studied, study, retry, save }) {
  const format = (value) => game.formatValue(value, view);
  const moves = (review.moves ?? []).map((move, index) => ({
    round: 0,
    value: 0,
    bestValue: 0,
    ...move,
    number: index + 1,
  }));
  const mistakes = moves.filter((move) => move.mistake);
  const entry = (move, index) =>
    button(
      [
        h("span", { class: "marker" }, index + 1),
        h("span", {}, judgement(game, move)),
        h("b", {}, `${format(move.bestValue)} → ${format(move.value)}`),
      ],
      () => study(move),
      {
        class: "mistake",
        "data-key": `mistake-${index}`,
        "aria-pressed": String(move.number === studied?.number),
      },
    );
  return h(
    "section",
    { class: "panel review" },
    h("h2", {}, t.review.title, h("small", {}, valueName(game, view))),
    review.pending && h("p", { class: "small" }, t.review.pending),
    review.failed && button(t.retry, retry),
    moves.length > 0 && [
      chart(moves, mistakes, format, studied, study),
      h(
        "p",
        { class: "small" },
        mistakes.length ? t.review.mistakes(mistakes.length) : t.review.clean,
      ),
      h(
        "ol",
        { class: "mistakes" },
        mistakes.map((move, index) => h("li", {}, entry(move, index))),
      ),
    ],
    button(t.review.save, save, { class: "button quiet", "data-key": "save" }),
  );
}

function chart(moves, mistakes, format, studied, study) {
  const { left, right, top, bottom } = PLOT;
  const step = (right - left) / moves.length;
  const x = (move) => left + (move.number - 0.5) * step;
  // Where points can be lost, a value can be below 0.
  const lowest = Math.min(0, ...moves.map(({ value }) => value));
  const y = (value) => bottom - ((value - lowest) / (1 - lowest)) * (bottom - top);
  const line = moves.map((move) => `${x(move)},${y(move.value)}`).join(" ");
  const [first, last] = [moves[0], moves.at(-1)];

  const level = (value) => [
    svg("path", { class: "grid", d: `M${left} ${y(value)}H${right}` }),
    svg("text", { class: "level", x: left - 5, y: y(value) + 4 }, format(value)),
  ];
  const newRound = (move) =>
    svg("path", { class: "grid round", d: `M${x(move) - step / 2} ${top}V${bottom}` });
  const marker = (move, index) =>
    svg(
      "g",
      { class: "slip" },
      svg("path", { d: `M${x(move)} ${y(move.bestValue)}V${y(move.value)}` }),
      svg("circle", { cx: x(move), cy: y(move.value), r: 8 }),
      svg("text", { x: x(move), y: y(move.value) + 4 }, index + 1),
    );
  const column = (move) =>
    svg(
      "rect",
      {
        class: classes("column", move.number === studied?.number && "studied"),
        x: x(move) - step / 2,
        y: top,
        width: step,
        height: bottom - top,
        on: { click: () => study(move) },
      },
      svg("title", {}, `${move.number}: ${format(move.value)}`),
    );
  const summary = t.review.summary(format(first.value), format(last.value), moves.length);
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 336 174", role: "img", "aria-label": summary },
    [0, 0.5, 1].map(level),
    moves.filter((move, index) => index && move.round !== moves[index - 1].round).map(newRound),
    svg("polygon", { class: "area", points: `${x(first)},${bottom} ${line} ${x(last)},${bottom}` }),
    svg("polyline", { class: "line", points: line }),
    moves.map((move) =>
      svg("circle", { class: "dot", cx: x(move), cy: y(move.value), r: Math.min(3, step / 4) }),
    ),
    mistakes.map(marker),
    svg("text", { x: (left + right) / 2, y: bottom + 20 }, t.review.axis(moves.length)),
    moves.map(column),
  );
}
