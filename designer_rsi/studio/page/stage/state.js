// The open page, its parts, and what is being done to them. The selection is in the address.

import { redraw } from "../dom.js";
import { adjust, route } from "../route.js";

const RESTING = { hover: null, gesture: null, lifted: null, typing: null, isPinning: false, draft: null };
/** `lifted` are the parts that are drawn apart from the page, from a drag's start until the true picture has come. */
export const stage = { document: null, scene: null, parts: new Map(), top: [], ...RESTING };

export function change(fields) {
  Object.assign(stage, fields);
  redraw();
}

export function open(document) {
  const isSame = stage.document?.doc === document.doc && stage.document.page.id === document.page.id;
  Object.assign(stage, isSame ? {} : { scene: null, parts: new Map(), top: [], ...RESTING }, { document });
}

export function adopt(scene) {
  const parts = scene.parts.map((part) => ({ ...part, matrix: new DOMMatrix(part.matrix), children: [] }));
  for (const part of parts) (part.parent = parts[part.parent])?.children.push(part);
  const byId = new Map(parts.map((part) => [part.id, part]));
  Object.assign(stage, { scene, parts: byId, top: parts.filter((part) => !part.parent), hover: null });
}

export const chainOf = (part) => (part ? [...chainOf(part.parent), part] : []);
export const siblingsOf = (part) => part.parent?.children ?? stage.top;
export const isLocked = (part) => chainOf(part).some((one) => one.locked);
export const isStacked = (part) => Boolean(part.parent?.stacks && !part.loose);
export const idsOf = (parts) => parts.map((part) => part.id);
export const selection = () => (route().query.layer ?? "").split(",").flatMap((id) => stage.parts.get(id) ?? []);
export const isLatest = () => stage.document.revision === stage.document.head;
export const editable = () => (isLatest() ? selection().filter((part) => !isLocked(part)) : []);

export function select(parts) {
  const outermost = parts.filter((part) => !chainOf(part.parent).some((outer) => parts.includes(outer)));
  adjust({ layer: idsOf(outermost).join(",") });
}

/** Moves parts on the stage at once, ahead of the engine's word. */
export function carry(parts, matrix) {
  for (const part of parts) {
    part.matrix = matrix.multiply(part.matrix);
    carry(part.children, matrix);
  }
}

export const surface = () => document.querySelector(".stage .mount");
const sheetBox = () => document.querySelector(".stage .sheet")?.getBoundingClientRect();
/** Screen pixels to one of the page's. */
export const zoom = () => (sheetBox()?.width ?? 1) / stage.document.page.width;

export function onPage({ clientX, clientY }) {
  const { x, y } = sheetBox();
  return [(clientX - x) / zoom(), (clientY - y) / zoom()];
}

export function pageAddress(view) {
  const { doc, revision, page } = stage.document;
  return `documents/${doc}/${revision}/pages/${page.number}/${view}`;
}

/** CSS variables that put an element at a point of the page. */
export function placedAt([x, y]) {
  const { width, height } = stage.document.page;
  return { "--x": `${(x / width) * 100}%`, "--y": `${(y / height) * 100}%` };
}
