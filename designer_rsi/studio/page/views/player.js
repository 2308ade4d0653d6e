// Plays a page's film over its still. The engine draws each frame when it is asked for, so playing starts at once, and
// a busy machine drops frames but keeps time.

import { address, use } from "../data.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";

const SIZE = 1080,
  FRAME_MS = 1000 / 30;
const stopped = (film) => ({ film, time: null, startedAt: null });
let state = stopped(null); // `time` is null while the still shows, and `startedAt` while paused

/** Asks for one frame at a time, until the image shows the one that is due. */
async function follow(image, base, length) {
  if (image.isFollowing) return;
  image.isFollowing = true;
  while (state.time !== null && state.film === base) {
    if (state.startedAt !== null) state.time = (performance.now() - state.startedAt) % length;
    const milliseconds = Math.min(length, Math.round(Math.round(state.time / FRAME_MS) * FRAME_MS));
    const url = address(`api/${base}/frame`, { size: SIZE, milliseconds });
    if (image.getAttribute("src") !== url) {
      image.src = url;
      const { type } = await new Promise((settle) => (image.onload = image.onerror = settle));
      if (type === "error") state = stopped(base);
      else image.dataset.state = "ready";
      redraw();
    } else if (state.startedAt === null) break;
    await new Promise(requestAnimationFrame);
    if (!image.isConnected && state.film === base) state = stopped(base);
  }
  image.isFollowing = false;
}

/** `frame` lies over the page's picture, and `controls` go beside the stage's own. A still design has neither. */
export function player({ doc, revision, page }) {
  const base = `documents/${doc}/${revision}/pages/${page.number}`;
  const length = Math.round(1000 * (use(`film ${doc} ${page.id}`, `${base}/film`).data?.seconds ?? 0));
  if (state.film !== base) state = stopped(base);
  if (!length) return {};
  const { time, startedAt } = state,
    isPlaying = startedAt !== null;
  const change = (to) => {
    Object.assign(state, to);
    redraw();
  };
  const toggle = () => change({ time: state.time ?? 0, startedAt: isPlaying ? null : performance.now() - state.time });
  const seconds = (milliseconds) => (milliseconds / 1000).toFixed(1);
  const after = (image) => queueMicrotask(() => follow(image, base, length));
  return {
    frame: time !== null && h("img.frame", { key: base, alt: "", after }),
    controls: h(
      "div.player",
      h("button.bare", { onclick: toggle }, icon(isPlaying ? "pause" : "play"), isPlaying ? "Pause" : "Play"),
      h("input", {
        type: "range",
        min: 0,
        max: length,
        step: 10,
        value: time ?? 0,
        "aria-label": "Time",
        "aria-valuetext": `${seconds(time ?? 0)} seconds`,
        oninput: ({ target }) => change({ time: Number(target.value), startedAt: null }),
      }),
      h("span", `${seconds(time ?? 0)} / ${seconds(length)} s`),
      h("button.bare", { disabled: time === null, onclick: () => change(stopped(base)) }, "Still"),
    ),
  };
}
