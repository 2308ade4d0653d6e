// While parts are dragged or retyped, two pictures stand in for the page: the parts alone, and the page without them.

import { address } from "../data.js";
import { h, redraw } from "../dom.js";
import { route } from "../route.js";
import { change, idsOf, pageAddress, stage } from "./state.js";

const ZOOMED = 2.5,
  STEP = 100,
  LARGEST = 3600;
const AROUND = [440, 230]; // about what the inspector and the bars take of the window

/** The longer side of the page's picture: no more pixels than the screen shows, since they are what an edit costs. */
export function pictureSize() {
  const { width, height } = stage.document.page,
    wide = innerWidth > 900 ? innerWidth - AROUND[0] : innerWidth;
  const fit = Math.min(wide / width, Math.max(300, innerHeight - AROUND[1]) / height);
  const side = Math.max(width, height) * fit * devicePixelRatio * (route().query.zoom ? ZOOMED : 1);
  return Math.min(LARGEST, Math.ceil(side / STEP) * STEP);
}

export function lift(parts, plates = ["without", "alone"]) {
  const query = { size: pictureSize(), layers: idsOf(parts).join(",") };
  const urls = plates.map((part) => address(`api/${pageAddress("plate")}`, { ...query, part }));
  change({ lifted: { urls, ready: new Set(), matrix: null } });
  return stage.lifted;
}

export function plates() {
  if (!stage.lifted) return null;
  const { urls, ready, matrix } = stage.lifted,
    { width, height } = stage.document.page;
  const { a, b, c, d, e, f } = matrix ?? new DOMMatrix();
  const moved = `translate(${(e / width) * 100}%, ${(f / height) * 100}%) matrix(${a}, ${b}, ${c}, ${d}, 0, 0)`;
  const onload = (url) => () => ready.add(url) && redraw();
  return h(
    "div.plates",
    { class: matrix && ready.size === urls.length && "shown", "--moved": moved },
    urls.map((url) => h("img", { key: url, src: url, alt: "", onload: onload(url) })),
  );
}
