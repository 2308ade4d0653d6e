// A skill's Markdown and its diffs. Only headings, lists, tables, code and bold are styled: links and markup stay text.

import { h } from "../dom.js";

const ITEM = /^ *(?:[-*]|(\d+)\.) +/;

const inline = (text) =>
  text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith("`") ? h("code", part.slice(1, -1)) : h("strong", part.slice(2, -2));
  });

function table(text) {
  const [head, , ...rows] = text.split("\n").map((line) =>
    line
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/(?<!\\)\|/)
      .map(inline),
  );
  return h(
    "table",
    h(
      "thead",
      h(
        "tr",
        head.map((cell) => h("th", { scope: "col" }, cell)),
      ),
    ),
    h(
      "tbody",
      rows.map((row) =>
        h(
          "tr",
          row.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );
}

function block(text) {
  if (/^\|.*\n[-|: ]+(\n|$)/.test(text)) return table(text);
  if (/^#+ /.test(text)) return h("h2", text.replace(/^#+ /, ""));
  const item = text.match(ITEM);
  return item
    ? h("p.item", { "data-marker": item[1] ? `${item[1]}.` : "–" }, inline(text.slice(item[0].length)))
    : h("p", inline(text));
}

export const prose = (markdown) =>
  h(
    "div.prose",
    markdown.split(/^```.*\n?/m).map((part, index) => {
      if (index % 2) return h("pre", { tabindex: 0, role: "group", "aria-label": "Code" }, part.trimEnd());
      return part
        .split(/\n{2,}|\n(?=#+ | *(?:[-*]|\d+\.) )|\n(?<=^#+ .*\n)/m)
        .filter((text) => text.trim())
        .map((text) => block(text.trim()));
    }),
  );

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
