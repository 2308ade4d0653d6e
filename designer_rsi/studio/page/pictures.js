// Pictures load only near the screen, two at a time, and an old one stays until its successor is ready.

import { connection } from "./data.js";
import { h } from "./dom.js";

const AT_ONCE = 2;
const states = new Map();
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries)
      if (states.has(target)) states.get(target).isNear = isIntersecting;
    loadMore();
  },
  { rootMargin: "300px" },
);

export function picture(url, alt, isUrgent = false) {
  const after = (image) => {
    if (!states.has(image)) watcher.observe(image);
    states.set(image, Object.assign(states.get(image) ?? {}, { url, isUrgent }));
  };
  return h("img", { alt, after });
}

export function loadMore() {
  for (const [image, state] of states) {
    const wanted = `${state.url} ${state.hasFailed ? connection.visit : ""}`;
    if (!image.isConnected) {
      watcher.unobserve(image);
      states.delete(image);
    } else if (state.asked !== wanted && !state.isBusy && (state.isUrgent || (state.isNear && hasRoom()))) {
      load(image, state);
    }
  }
}

const hasRoom = () => [...states.values()].filter((state) => state.isBusy).length < AT_ONCE;

async function load(image, state) {
  const { url } = state;
  state.isBusy = true;
  if (state.hasFailed) delete image.dataset.state;
  image.src = url;
  const { type } = await new Promise((settle) => (image.onload = image.onerror = settle));
  state.hasFailed = type === "error";
  Object.assign(state, { isBusy: false, asked: `${url} ${state.hasFailed ? connection.visit : ""}` });
  image.dataset.state = state.hasFailed ? "failed" : "ready";
  loadMore();
}

/** A page's picture, as large as fits its mount. */
export function sheet(document, page, size) {
  const url = `api/documents/${document.doc}/${document.revision}/pages/${page.number}/picture?size=${size}`;
  return h("div.sheet", { key: page.id, "--ratio": page.width / page.height }, picture(url, ""));
}
