// Each list is found again as it was left: with its search, its scroll, and the focus on what was opened.

import { redraw } from "./dom.js";
import { route } from "./route.js";

const STILL = { preventScroll: true };
const places = new Map(); // by address
const lastLists = new Map(); // each section's last address
let arriving = null;

/** The address of a section's list, with the settings that it last had. */
export const listAddress = (href) => lastLists.get(route(href).section) ?? href;

function onMove({ oldURL, newURL }) {
  const [from, to] = [oldURL, newURL].map((url) => new URL(url).hash);
  const [left, reached] = [route(from), route(to)];
  const isReturn = history.state?.isVisited || (left.item && left.section === reached.section);
  history.replaceState({ isVisited: true }, "");
  redraw();
  if (left.path === reached.path) return;
  if (!left.item) {
    lastLists.set(left.section, from || "#/documents");
    places.set(from || "#/documents", { top: scrollY, opened: to });
  }
  arriving = isReturn && places.get(to || "#/documents");
  scrollTo(0, 0);
  queueMicrotask(() => document.activeElement.closest("main") || document.querySelector("main").focus(STILL));
}

/** Call after each drawing. It waits until the list is there. */
export function returnToPlace() {
  if (!arriving || document.querySelector("main .loading")) return;
  const { top, opened } = arriving;
  arriving = null;
  scrollTo(0, top);
  [...document.querySelectorAll("main a")].find((link) => link.hash === opened)?.focus(STILL);
}

export function keepPlaces() {
  history.scrollRestoration = "manual"; // the browser would do it before the list has come
  history.replaceState({ isVisited: true }, "");
  addEventListener("hashchange", onMove);
}
