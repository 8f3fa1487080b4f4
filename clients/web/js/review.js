// After a match: a chart of the person's prospects, move by move, with the mistakes marked.

import { button, classes, h, svg } from "./dom.js";
import { figure, scale } from "./figures.js";
import { t, valueName } from "./i18n.js";

const PLOT = { left: 46, right: 328, top: 14, bottom: 150 };

/** Another move is called better only if the difference is too large to be noise. */
export function judgement(game, { move, bestMove, mistake, forced, unjudged }) {
  if (mistake) return t.review.instead(game.moveName(move), game.moveName(bestMove));
  return t.review[forced ? "forced" : unjudged ? "unjudged" : "fine"](game.moveName(move));
}

/** Where in the match a move was made. A match of one round has no need to name it. */
function occasion(game, history, { sequence }) {
  const { view } = history[sequence - 2];
  const round = history.at(-1).view.round > 0 && view.round + 1;
  const first = history.find((event) => event.view.round === view.round && event.view.turn).view;
  return t.review.when(round, game.stage?.(view) ?? t.review.move(view.turn - first.turn + 1));
}

export const reviewAdvice = ({ move, value, bestMove, bestValue, mistake, rough }) => ({
  best: mistake ? [bestMove] : [],
  estimates: new Map([
    [move, { value, rough }],
    ...(mistake ? [[bestMove, { value: bestValue, rough }]] : []),
  ]),
});

/** Finding no mistake is no praise if there were too few playouts to find one. */
function summary(moves) {
  const count = (wanted) => moves.filter(wanted).length;
  const [mistakes, unjudged] = [count((move) => move.mistake), count((move) => move.unjudged)];
  const choices = count((move) => !move.forced);
  const parts = [
    mistakes > 0 && t.review.mistakes(mistakes),
    unjudged > 0 && t.review.tooFew(unjudged, choices),
    !mistakes && !unjudged && t.review.clean,
    !mistakes && unjudged > 0 && unjudged < choices && t.review.restClean,
  ];
  return t.sentences(parts.filter(Boolean));
}

export function reviewPanel(game, history, review, { studied, study, retry, save }) {
  const { view } = history.at(-1);
  const format = (value, rough) => figure(game, view, { value, rough });
  const moves = (review.moves ?? []).map((move, index) => ({
    round: 0,
    bestValue: 0,
    valueError: 0,
    ...move,
    number: index + 1,
    occasion: occasion(game, history, move),
  }));
  const mistakes = moves.filter((move) => move.mistake);
  const entry = (move, index) =>
    button(
      [
        h("span", { class: "marker" }, index + 1),
        h("span", {}, h("small", {}, move.occasion), judgement(game, move)),
        h("b", {}, `${format(move.bestValue, move.rough)} → ${format(move.value, move.rough)}`),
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
      moves.some(isValued) && chart(game, view, moves, studied, study),
      h("p", { class: "small" }, summary(moves)),
      moves.some(({ rough }) => rough) && h("p", { class: "small" }, t.review.rough),
      h(
        "ol",
        { class: "mistakes" },
        mistakes.map((move, index) => h("li", {}, entry(move, index))),
      ),
    ],
    button(t.review.save, save, { class: "button quiet", "data-key": "save" }),
  );
}

const isValued = ({ value }) => value !== undefined;

function chart(game, view, moves, studied, study) {
  const format = (value, rough) => figure(game, view, { value, rough });
  const [valued, mistakes] = [moves.filter(isValued), moves.filter((move) => move.mistake)];
  const { left, right, top, bottom } = PLOT;
  const step = (right - left) / moves.length;
  const x = (move) => left + (move.number - 0.5) * step;
  const [low, high] = scale(game, view, [
    ...valued.map((m) => m.value),
    ...mistakes.map((m) => m.bestValue),
  ]);
  const share = (value) => Math.min(Math.max((value - low) / (high - low), 0), 1);
  const y = (value) => bottom - share(value) * (bottom - top);
  const line = valued.map((move) => `${x(move)},${y(move.value)}`).join(" ");
  const [first, last] = [valued[0], valued.at(-1)];
  const shown = (move) => (isValued(move) ? format(move.value, move.rough) : "–");

  const point = (move) => {
    const { value, valueError, rough } = move;
    const r = Math.min(3, step / 4);
    if (!isValued(move)) return svg("path", { class: "unvalued", d: `M${x(move)} ${bottom}v5` });
    const range = `M${x(move)} ${y(value - 2 * valueError)}V${y(value + 2 * valueError)}`;
    return [
      rough && svg("path", { class: "range", d: range, "stroke-width": Math.min(step, 6) }),
      svg("circle", { class: classes("dot", rough && "rough"), cx: x(move), cy: y(value), r }),
    ];
  };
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
      svg("circle", { cx: x(move), cy: y(move.value), r: 9 }),
      svg("text", { x: x(move), y: y(move.value) + 5 }, index + 1),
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
      svg("title", {}, `${move.occasion}: ${shown(move)}`),
    );
  const label = t.review.summary(shown(first), shown(last), moves.length);
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 336 174", role: "img", "aria-label": label },
    (game.valuesAreScores?.(view) ? [low, (low + high) / 2, high] : [0, 0.5, 1]).map(level),
    moves.filter((move, index) => index && move.round !== moves[index - 1].round).map(newRound),
    svg("polygon", { class: "area", points: `${x(first)},${bottom} ${line} ${x(last)},${bottom}` }),
    svg("polyline", { class: "line", points: line }),
    moves.map(point),
    mistakes.map(marker),
    svg("text", { x: (left + right) / 2, y: bottom + 20 }, t.review.axis(moves.length)),
    moves.map(column),
  );
}
