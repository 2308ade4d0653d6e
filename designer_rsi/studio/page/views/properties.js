// The selection's place, size, type, colours and picture, as fields.

import { address, use } from "../data.js";
import { h, redraw } from "../dom.js";
import { counted, sentence } from "../format.js";
import { icon } from "../icons.js";
import { attempt } from "../notices.js";
import { stepper } from "../parts.js";
import { apply, move, recolor, remove, resize, restack, scale } from "../stage/actions.js";
import { edit } from "../stage/edits.js";
import { MIDDLE, boundsOf, sizeOf } from "../stage/geometry.js";
import { chainOf, editable, idsOf, isLatest, isStacked, pageAddress, selection, stage } from "../stage/state.js";
import { startTyping } from "../stage/typing.js";
import { addBeside } from "./files.js";

const WEIGHTS = ["Thin", "Extra light", "Light", "Regular", "Medium", "Semibold", "Bold", "Extra bold", "Black"];
const ORIGINS = { workspace: "Your fonts", packaged: "Built in", system: "On this computer" };
let colorAt = { layers: "", index: 0 };

/** What is being typed is left alone, though the design changes meanwhile. */
function field(label, value, onchange, props) {
  const after = (input) => input.dataset.typed || (input.value = value);
  const finish = ({ target }) => {
    const isWanted = target.dataset.typed && target.value && target.reportValidity();
    delete target.dataset.typed;
    if (isWanted) onchange(target.value);
    redraw();
  };
  const oninput = ({ target }) => (target.dataset.typed = true);
  return h("input", { "aria-label": label, ...props, after, oninput, onchange: finish, onblur: finish });
}

function measure(sign, label, value, set, { min, disabled = false } = {}) {
  const shown = +value.toFixed(1),
    onchange = (text) => Number(text) !== shown && set(Number(text));
  return h(
    "label.field",
    { title: label },
    h("span", sign),
    field(label, shown, onchange, { type: "number", step: "any", min, disabled }),
  );
}

function geometry(parts) {
  const [part] = parts,
    [x, y] = boundsOf(...parts),
    placing = { disabled: parts.some(isStacked) };
  const side = (sign, name, axis) => {
    const length = sizeOf(part)[axis];
    const set = (wanted) =>
      part.type === "group" ? scale(parts, wanted / length, [0, 0]) : resize(part, { [name]: wanted }, [0, 0]);
    return measure(sign, sentence(name), length, set, { min: 1 });
  };
  const rotate = (angle) =>
    edit([["rotate_layer", { layer: part.id, angle }]], { holds: [{ layer: part.id, at: MIDDLE }] });
  return h(
    "div.fields.place",
    measure("X", "Left", x, (wanted) => move(parts, [wanted - x, 0]), placing),
    measure("Y", "Top", y, (wanted) => move(parts, [0, wanted - y]), placing),
    parts.length === 1 && [
      side("W", "width", 0),
      side("H", "height", 1),
      measure("°", "Angle", part.rotation ?? 0, rotate),
    ],
  );
}

function type({ font, weight, size }) {
  const families = use("fonts", "fonts", "files").data ?? {};
  const option = (label, value = label) => h("option", { value }, label);
  const menu = (label, value, set, options) =>
    h(
      "select.field",
      {
        "aria-label": label,
        onchange: ({ target }) => set(target.value),
        after: (list) =>
          list.dataset.shown === `${value} ${list.length}` ||
          ((list.value = value), (list.dataset.shown = `${value} ${list.length}`)),
      },
      options,
    );
  return h(
    "div.fields.type",
    menu("Font", font, (font) => apply("format_text", { font }), [
      !Object.values(families).flat().includes(font) && option(font),
      Object.entries(families).map(
        ([origin, names]) =>
          names.length > 0 &&
          h(
            "optgroup",
            { label: ORIGINS[origin] },
            names.map((name) => option(name)),
          ),
      ),
    ]),
    menu(
      "Weight",
      Math.max(100, Math.min(900, Math.round(weight / 100) * 100)),
      (weight) => apply("format_text", { weight: Number(weight) }),
      WEIGHTS.map((name, at) => option(name, 100 * (at + 1))),
    ),
    measure(icon("text"), "Type size", size, (size) => apply("format_text", { size }), { min: 1 }),
  );
}

/** Each colour in the selection can become another, so artwork and gradients are recoloured as plain shapes are. */
function colors({ colors, palette }, layers) {
  const index = colorAt.layers === layers ? Math.min(colorAt.index, colors.length - 1) : 0,
    current = colors[index];
  const set = (color) =>
    color !== current && recolor(current, /^([\da-f]{3}){1,2}$/i.test(color) ? `#${color}` : color);
  const chip = (color, label, props) =>
    h("button.chip", { "--color": color, "aria-label": label, title: color, ...props });
  const choose = (index) => () => {
    colorAt = { layers, index };
    redraw();
  };
  return [
    h("small", colors.length > 1 ? "Colours: choose one, then what it becomes" : "Colour"),
    colors.length > 1 &&
      h(
        "div.chips.own",
        { "data-arrows": true },
        colors.map((color, at) =>
          chip(color, `Change ${color}`, { "aria-pressed": at === index, onclick: choose(at) }),
        ),
      ),
    h(
      "div.fields.color",
      h(
        "div.field",
        field("Pick a colour", current, set, { type: "color" }),
        field("Colour", current, set, { spellcheck: "false" }),
      ),
      h(
        "div.chips",
        { "data-arrows": true },
        palette.slice(0, 8).map((color) => chip(color, `Use ${color}`, { onclick: () => set(color) })),
      ),
    ),
  ];
}

function pictureSwap(part) {
  const { doc } = stage.document;
  const onchange = ({ target }) =>
    attempt(async () => {
      const path = await addBeside(target.files[0]).finally(() => (target.value = ""));
      if (stage.document.doc === doc) edit([["replace_image", { layer: part.id, path }]]);
    });
  return h(
    "label.button.chooser",
    icon("image"),
    part.type === "image" ? "Swap the picture" : "Put a picture here",
    h("input.unseen", { type: "file", accept: "image/*,.svg,.heic,.tif,.tiff", onchange }),
  );
}

function unlock() {
  const locks = selection().flatMap((part) => chainOf(part).filter((one) => one.locked));
  edit(locks.map((part) => ["lock_layer", { layer: part.id, locked: false }]));
}

export function properties() {
  const chosen = selection(),
    parts = editable();
  if (!chosen.length || !isLatest()) return null;
  const [first] = chosen,
    layers = idsOf(chosen).join(","),
    isOne = chosen.length === 1;
  const { data } = use(`properties ${layers}`, address(pageAddress("properties"), { layers }));
  return h(
    "section.properties",
    { "aria-label": "The selection" },
    h(
      "header",
      icon(isOne ? first.type : "group"),
      h("h2.name", isOne ? first.name : counted(chosen.length, "layer")),
      parts.length
        ? [
            stepper("Bring forward", "raise", true, () => restack("forward")),
            stepper("Send backward", "lower", true, () => restack("backward")),
            stepper("Delete", "bin", true, remove),
          ]
        : h("button.button", { onclick: unlock }, icon("lock"), "Unlock"),
    ),
    parts.length > 0 && [
      geometry(parts),
      data?.setting && type(data.setting),
      data?.colors.length > 0 && colors(data, layers),
      isOne &&
        h(
          "div.actions",
          first.type === "text"
            ? h("button.button", { onclick: () => startTyping(first) }, icon("text"), "Retype")
            : first.type !== "adjustment" && pictureSwap(first),
          isStacked(first) &&
            h("button.button", { onclick: () => apply("set_layout_item", { absolute: true }) }, "Free from the stack"),
        ),
    ],
  );
}
