// A skill's text and its diffs.

import { h } from "../dom.js";

const HEADINGS = { h1: "h2", h4: "h3", h5: "h3", h6: "h3" }; // the skill's name is the page's h1
const PROPS = { pre: { tabindex: 0, role: "group", "aria-label": "Code" }, th: { scope: "col" } };

const drawn = (part) =>
  part.tag
    ? h(HEADINGS[part.tag] ?? part.tag, { ...PROPS[part.tag], start: part.start }, part.children.map(drawn))
    : part;

/** Markdown that the server has read into a tree. */
export const prose = (parts) => h("div.prose", parts.map(drawn));

/** The line with the words that its counterpart lacks picked out. */
function contrasted(line, counterpart) {
  const [own, other] = [line, counterpart].map((text) => text.split(/(?<=\s)(?=\S)/)),
    most = Math.min(own.length, other.length);
  let start = 0,
    end = 0;
  while (start < most && own[start] === other[start]) start++;
  while (end < most - start && own.at(-1 - end) === other.at(-1 - end)) end++;
  if (!start && !end) return line;
  return [
    own.slice(0, start).join(""),
    h("mark", own.slice(start, own.length - end).join("")),
    own.slice(own.length - end).join(""),
  ];
}

export function diff({ name, lines }) {
  const signs = lines.map((line) => line[0]).join(""),
    counterparts = new Map();
  for (const { index, 1: removed, 2: added } of signs.matchAll(/(?<!-)(-+)(\++)/g)) {
    for (let n = 0; n < Math.min(removed.length, added.length); n++) {
      counterparts.set(index + n, index + removed.length + n).set(index + removed.length + n, index + n);
    }
  }
  const row = (line, index) => {
    if (line[0] === "@") return h("div.hunk", `Line ${Math.max(1, line.match(/\+(\d+)/)[1])}`);
    const text = counterparts.has(index)
      ? contrasted(line.slice(1), lines[counterparts.get(index)].slice(1))
      : line.slice(1);
    return h({ "+": "ins", "-": "del" }[line[0]] ?? "div", text);
  };
  return h("figure.diff", h("figcaption", name), lines.length ? lines.map(row) : h("div.hunk", "The text is the same"));
}
