// The address holds the view and its settings, as in #/documents/d1a2b3c?page=2&tab=layers.

import { address } from "./data.js";
import { redraw } from "./dom.js";

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // typed by hand, with a bare %
  }
}

export function route(hash = location.hash) {
  const [path, query] = hash.slice(2).split("?");
  const [section, item = ""] = path.split("/").map(decoded);
  return { path, section: section || "documents", item, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** A whole number from the address, or `least`. */
export const setting = (name, least = 0) => Math.min(1e9, Math.max(least, Number.parseInt(route().query[name]) || 0));

/** This view's address with some settings changed. */
export const linkWith = (changes) => address(`#/${route().path}`, { ...route().query, ...changes });

/** Changes settings without a new entry in the browser's history. */
export function adjust(changes) {
  history.replaceState(history.state, "", linkWith(changes));
  redraw();
}
