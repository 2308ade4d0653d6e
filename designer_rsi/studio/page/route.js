// The address holds the view and its settings, as in #/documents/d1a2b3c?page=2&tab=layers.

import { address } from "./data.js";
import { redraw } from "./dom.js";

export function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const [section, item] = path.split("/");
  return { path, section: section || "documents", item, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** A whole number from the address, or `least`. */
export const setting = (name, least = 0) => Math.min(1e9, Math.max(least, Number.parseInt(route().query[name]) || 0));

/** This view's address with some settings changed. */
export const linkWith = (changes) => address(`#/${route().path}`, { ...route().query, ...changes });

/** Changes settings without a new entry in the browser's history. */
export function adjust(changes) {
  history.replaceState(null, "", linkWith(changes));
  redraw();
}
