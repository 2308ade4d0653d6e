// Line icons on a 20-unit grid.

import { h } from "./dom.js";

const THUMB = "M6.5 9v8h-3V9zM6.5 9l3-6c1.6 0 2.3 1.2 2 2.6L11 8h4c1.1 0 1.8 1 1.6 2l-1.1 5.5c-.2.9-.9 1.5-1.8 1.5H6.5";
const PATHS = {
  left: "M12 5l-5 5 5 5",
  right: "M8 5l5 5-5 5",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  upload: "M10 13V3M6 7l4-4 4 4M4 17h12",
  search: "M14 9A5 5 0 1 1 4 9a5 5 0 0 1 10 0M12.7 12.7 17 17",
  zoom: "M12 3h5v5M8 17H3v-5M17 3l-5.5 5.5M3 17l5.5-5.5",
  play: "M6.5 4v12l9.5-6z",
  pause: "M7 4.5v11M13 4.5v11",
  good: THUMB,
  bad: THUMB,
  check: "M4.5 10.5 8 14l7.5-8",
  cross: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  pin: "M7 3h6M8 3v5l-2.5 4h9L12 8V3M10 12v5",
  lock: "M5 9h10v8H5zM7 9V6a3 3 0 0 1 6 0v3",
  back: "M7 4 3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 0 1 0 8.5H8",
  ahead: "M13 4l3.5 3.5L13 11M16.5 7.5H8A4.25 4.25 0 0 0 8 16h4",
  say: "M3.5 16.5V10A6.5 6.5 0 1 1 10 16.5z",
  raise: "M10 12V3M6.5 6.5 10 3l3.5 3.5M4 16h12",
  lower: "M10 8v9M6.5 13.5 10 17l3.5-3.5M4 4h12",
  bin: "M4 6h12M8 6V3.5h4V6M5.5 6l.7 10.5h7.6L14.5 6",
  copy: "M7 7h10v10H7zM13 7V3H3v10h4",
  theme: "M17 10a7 7 0 1 1-14 0 7 7 0 0 1 14 0M10 3v14M10 7l3-3M10 11l5.5-5.5M10 15l6.8-6.8",
  text: "M4.5 6V4h11v2M10 4v12M8 16h4",
  shape: "M3 3h9v9H3zM12 8.1A4.7 4.7 0 1 1 8.1 12",
  image: "M3 4h14v12H3zM3 13.5l4-4 5.5 6.5M11 14l2.5-2.5L17 15M13 7.5h.01",
  frame: "M6.5 3v14M13.5 3v14M3 6.5h14M3 13.5h14",
  group: "M3 5h5l1.5 2H17v9H3z",
  adjustment: "M3 6.5h14M3 13.5h14M7 4v5M13 11v5",
  table: "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12",
  file: "M5 3h6l4 4v10H5zM11 3v4h4",
};

export const icon = (name) =>
  h(
    "svg.icon",
    { class: name === "bad" && "turned", viewBox: "0 0 20 20", "aria-hidden": true },
    h("path", { d: PATHS[name] ?? PATHS.frame }),
  );
