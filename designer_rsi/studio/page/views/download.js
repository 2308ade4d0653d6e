// The download menu. It exports the revision on show, and writes nothing in the workspace.

import { address, request } from "../data.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { attempt, tell } from "../notices.js";

const FORMATS = {
  "To share": [
    ["png", "PNG", "Sharp, keeps transparency"],
    ["jpg", "JPEG", "Small, for photos"],
    ["webp", "WebP", "Smallest, for the web"],
    ["pdf", "PDF", "For the screen"],
    ["ico", "ICO", "A favicon"],
  ],
  "To play": [
    ["gif", "GIF", "Plays anywhere"],
    ["mp4", "MP4", "For stories and reels"],
    ["html", "HTML5", "A banner ad"],
  ],
  "To print": [
    ["print", "PDF/X-4", "CMYK, with any bleed"],
    ["tif", "TIFF", "Lossless pixels"],
  ],
  "To edit": [
    ["svg", "SVG", "Vectors and text"],
    ["psd", "PSD", "Photoshop layers"],
    ["pptx", "PPTX", "PowerPoint slides"],
    ["package", "Package", "All pages, pictures and fonts"],
  ],
};
const KEPT_MS = 60_000;
let onePageOf = null, // the document for which one page was chosen
  running = 0;

async function save({ doc, revision, title, page, pages }, format) {
  const isPart = pages > 1 && onePageOf === doc && format !== "package";
  const asked = { format, name: [...title].slice(0, 80).join(""), page: isPart ? page.number : null };
  await saveFrom(address(`api/documents/${doc}/${revision}/download`, asked));
}

export async function saveFrom(url) {
  const response = await request(url);
  const [download, notes] = ["X-Name", "X-Notes"].map((header) =>
    decodeURIComponent(response.headers.get(header) ?? ""),
  );
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  tell(`Downloaded ${download}${notes && `\nNote: ${notes}`}`);
}

export function downloadMenu(shown) {
  const start = (format) => async (event) => {
    event.target.closest("[popover]").hidePopover();
    running += 1;
    redraw();
    await attempt(() => save(shown, format));
    running -= 1;
    redraw();
  };
  const scope = (label, whole) =>
    h(
      "button",
      {
        "aria-pressed": (onePageOf !== shown.doc) === whole,
        onclick: () => {
          onePageOf = whole ? null : shown.doc;
          redraw();
        },
      },
      label,
    );
  return [
    h(
      "button.button.primary",
      { popovertarget: "formats", "aria-busy": running > 0 },
      icon("download"),
      running ? "Preparing…" : "Download",
    ),
    h(
      "div.formats",
      { id: "formats", popover: "auto", role: "group", "aria-label": "Formats", "data-arrows": true },
      shown.pages > 1 && h("div.choices", scope("All pages", true), scope(`Page ${shown.page.number} only`, false)),
      Object.entries(FORMATS).map(([purpose, formats]) => [
        h("h2", purpose),
        formats.map(([format, name, use]) =>
          h("button.row", { onclick: start(format) }, h("b", name), " ", h("small", use)),
        ),
      ]),
    ),
  ];
}
