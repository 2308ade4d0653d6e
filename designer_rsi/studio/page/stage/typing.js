// Retyping in place: a field lies exactly over the text, in the text's own font.

import { address, request } from "../data.js";
import { h } from "../dom.js";
import { attempt } from "../notices.js";
import { edit } from "./edits.js";
import { lift } from "./plates.js";
import { change, isLocked, pageAddress, stage, surface, zoom } from "./state.js";

const CASES = { upper: "uppercase", lower: "lowercase", title: "capitalize" };
const families = new Map();

/** The name under which the browser has the layer's font. If it refuses the file, the field is in a plain font. */
async function familyOf({ font, weight, italic }, layers) {
  const key = `${stage.document.doc} ${font} ${weight} ${italic}`;
  if (!families.has(key)) {
    const file = await (await request(address(`api/${pageAddress("font")}`, { layers }))).arrayBuffer();
    const face = new FontFace(`typing-${families.size}`, file);
    families.set(key, face.family);
    await face.load().then(
      () => document.fonts.add(face),
      () => {},
    );
  }
  return families.get(key);
}

export function startTyping(part) {
  if (isLocked(part) || stage.typing) return;
  const typing = { part, early: "" };
  change({ typing });
  attempt(async () => {
    try {
      const url = address(`api/${pageAddress("properties")}`, { layers: part.id });
      const { setting } = await (await request(url)).json();
      const family = await familyOf(setting, part.id);
      if (stage.typing !== typing) return;
      Object.assign(typing, { setting, family, text: typing.early || setting.text });
      lift([part], ["without"]).matrix = new DOMMatrix();
    } catch (error) {
      change({ typing: null });
      throw error;
    }
  });
}

/** The field stays, inert, until the true picture takes its place. */
export function finishTyping() {
  const { typing, lifted } = stage;
  if (!typing) return;
  const { setting, text } = typing;
  if (!setting || text === setting.text) return change({ typing: null, lifted: null });
  if (lifted) lifted.typed = typing;
  stage.typing = null;
  edit([text.trim() ? ["set_text", { layer: setting.layer, text }] : ["delete_layers", { layers: [setting.layer] }]]);
}

export function typingField() {
  const typing = stage.typing ?? stage.lifted?.typed;
  if (!typing?.setting) return null;
  const { part, setting, family } = typing,
    [x, y, width] = part.box;
  const matrix = new DOMMatrix().scale(zoom()).multiply(part.matrix);
  const onkeydown = (event) => {
    const isDone = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
    if (!isDone || event.isComposing) return;
    event.stopPropagation();
    surface().focus();
  };
  const after = (field) => {
    if (typing.hasBegun) return;
    typing.hasBegun = true;
    queueMicrotask(() => {
      field.focus({ preventScroll: true });
      field.setSelectionRange(typing.early.length, field.value.length);
    });
  };
  return h("textarea.typing", {
    key: part.id,
    "aria-label": `The text of ${part.name}`,
    class: setting.wraps && "wraps",
    dir: "auto",
    value: typing.text,
    readonly: typing !== stage.typing,
    spellcheck: String(typing === stage.typing),
    oninput: (event) => (typing.text = event.target.value),
    onblur: () => document.hasFocus() && finishTyping(),
    onkeydown,
    after,
    "--place": `${matrix.translate(x + width * setting.share, y + setting.top)} translate(${-100 * setting.share}%)`,
    "--width": `${width}px`,
    "--font": `${setting.fitted}px / ${setting.leading} ${family}, sans-serif`,
    "--axes": setting.axes.map(([tag, value]) => `"${tag}" ${value}`).join(", ") || "normal",
    "--color": setting.color,
    "--spacing": `${setting.spacing}em`,
    "--case": CASES[setting.case] ?? "none",
    "--align": ["left", "center", "right"][setting.share * 2],
    "--hair": `${1.5 / Math.hypot(matrix.a, matrix.b)}px`,
  });
}
