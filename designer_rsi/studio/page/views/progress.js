// Success rate, bank size and spend by round. The table below the plots has the same figures.

import { use } from "../data.js";
import { h } from "../dom.js";
import { briefly, counted, dollars, number, percent } from "../format.js";
import { command, empty, heading, loaded, pager, when } from "../parts.js";
import { setting } from "../route.js";
import { outlook } from "./outlook.js";

const LIMIT = 20,
  MOST_DOTS = 40,
  MOST_LABELS = 8;
const rate = ({ passed, episodes }) => (episodes ? passed / episodes : null);

/** A round number at or above `value`, whose half is round too. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 4, 6, 8, 10].find((step) => step * power >= value);
}

// An agent's subscription and a local model cost no dollars.
const inTokens = (spent) => ({
  figure: briefly(spent.tokens),
  note: "tokens in all, with other commands and unfinished rounds",
  value: (round) => round.tokens,
  format: briefly,
  least: 1000,
});

function plot(rounds, { title, figure, note, value, format, least, isBars }) {
  const points = rounds.map((round, index) => ({
    round: round.number,
    x: ((index + 0.5) / rounds.length) * 100,
    value: value(round),
  }));
  const known = points.filter((point) => point.value !== null);
  const top = ceiling(known.reduce((most, point) => Math.max(most, point.value), least));
  const y = (amount) => 100 - (amount / top) * 100,
    width = Math.min(12, (rounds.length > MOST_DOTS ? 100 : 62) / rounds.length);
  const tip = (point) => h("title", `Round ${point.round}: ${format(point.value)}`);
  const line = known.map((point) => `${point.x},${y(point.value)}`).join(" ");
  const marks = isBars
    ? known.map((point) =>
        h(
          "rect",
          {
            x: `${point.x - width / 2}%`,
            y: `${y(point.value)}%`,
            width: `${width}%`,
            height: `${100 - y(point.value)}%`,
            rx: 2,
          },
          tip(point),
        ),
      )
    : [
        h(
          "svg",
          { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
          known.length > 1 && h("polygon", { points: `${known[0].x},100 ${line} ${known.at(-1).x},100` }),
          h("polyline", { points: line }),
        ),
        (known.length <= MOST_DOTS ? known : []).map((point) =>
          h("circle", { cx: `${point.x}%`, cy: `${y(point.value)}%`, r: 4 }, tip(point)),
        ),
      ];
  const every = ceiling(Math.max(1, points.length / MOST_LABELS));
  return h(
    "figure.plot",
    h("figcaption", h("h2", title), h("b", figure), h("span.muted", note)),
    h(
      "svg",
      { role: "img", "aria-label": `${title} by round. The table below has the figures.` },
      [0, top / 2, top].map((amount) => [
        h("line", { x1: 0, x2: "100%", y1: `${y(amount)}%`, y2: `${y(amount)}%` }),
        h("text.level", { x: -8, y: `${y(amount)}%`, dy: 4 }, format(amount)),
      ]),
      points
        .filter((point) => point.round % every === 0)
        .map((point) => h("text", { x: `${point.x}%`, y: "100%", dy: 20 }, point.round)),
      h("text", { x: "50%", y: "100%", dy: 38 }, "Round"),
      marks,
    ),
  );
}

function plots(rounds, spent) {
  const graded = rounds.findLast((round) => round.episodes),
    last = rounds.at(-1);
  const total = (key) => rounds.reduce((sum, round) => sum + round[key], 0);
  const success = graded
    ? {
        figure: percent(rate(graded)),
        note: `${number(graded.passed)} of ${number(graded.episodes)} passed in round ${graded.number}`,
      }
    : { figure: "–", note: "Nothing has been graded" };
  return h(
    "div.plots",
    plot(rounds, { title: "Success rate", ...success, value: rate, format: percent, least: 1 }),
    plot(rounds, {
      title: "Bank size",
      figure: number(last.skills),
      note: `${counted(total("shipped"), "change")} in service`,
      value: (round) => round.skills,
      format: number,
      least: 2,
    }),
    plot(rounds, {
      title: "Spend",
      figure: dollars(spent.dollars),
      note: `${counted(spent.tokens, "token")} in all, with other commands and unfinished rounds`,
      value: (round) => round.dollars,
      format: dollars,
      least: 0.1,
      ...(!spent.dollars && spent.tokens > 0 && inTokens(spent)),
      isBars: true,
    }),
  );
}

const COLUMNS = {
  Ended: (round) => when(round.ended),
  Graded: (round) => number(round.episodes),
  Passed: (round) => (round.episodes ? percent(rate(round)) : "–"),
  Shipped: (round) => number(round.shipped),
  Refused: (round) => number(round.refused),
  Held: (round) => number(round.held + round.waiting),
  "Rolled back": (round) => number(round.rolled_back),
  Skills: (round) => number(round.skills),
  Tokens: (round) => number(round.tokens),
  Spend: (round) => dollars(round.dollars),
};

const table = (rounds) =>
  h(
    "div.table",
    { tabindex: 0, role: "group", "aria-label": "Rounds" },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          ["Round", ...Object.keys(COLUMNS)].map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        rounds
          .toReversed()
          .slice(setting("offset"), setting("offset") + LIMIT)
          .map((round) =>
            h(
              "tr",
              h("th", { scope: "row" }, round.number),
              Object.values(COLUMNS).map((cell) => h("td", cell(round))),
            ),
          ),
      ),
    ),
  );

export function progressView() {
  const slot = use("rounds", "rounds", "learning"),
    { episodes, unfinished } = slot.data ?? {};
  const about =
    slot.data &&
    `${counted(episodes, "brief")} logged.${unfinished ? ` Round ${unfinished} is not finished.` : ""} Each round grades new briefs, so its rate also depends on how hard they were.`;
  return h(
    "div.page",
    heading("Progress", h("p.lede", about)),
    episodes > 0 && outlook(),
    loaded(slot, ({ rounds, spent }) => {
      if (rounds.length) return [plots(rounds, spent), table(rounds), pager("rounds", rounds.length, LIMIT)];
      return empty(
        "No round has finished yet",
        h(
          "p",
          "A round criticises your logged designs and improves the skills behind them. It needs an API key, or your own Claude Code or Codex. See what it would cost:",
        ),
        command("designer-rsi evolve run --dry-run"),
      );
    }),
  );
}
