// Handing files to the agent. They can be dropped on any view.

import { address, request, use } from "../data.js";
import { h, redraw } from "../dom.js";
import { bytes, counted, sentence } from "../format.js";
import { icon } from "../icons.js";
import { attempt, tell } from "../notices.js";
import { facts, heading, loaded, pager, when } from "../parts.js";
import { picture } from "../pictures.js";
import { setting } from "../route.js";

const LIMIT = 30,
  LARGEST_SHOWN = 12e6;
const pending = new Set(); // uploads under way, refused, or waiting for a choice
let isHovering = false,
  uploadsMade = 0;

const fileUrl = (path, query) => address(`files/${path.split("/").map(encodeURIComponent).join("/")}`, query);

/** Sends one file. With `copy`, it takes the first free name from NAME-copy on. */
async function send(upload, { overwrite = false, copy = 0 } = {}) {
  Object.assign(upload, { isTaken: false, error: null });
  redraw();
  const path = copy ? upload.path.replace(/(\.[^./]*)?$/, `-${copy}$1`) : upload.path;
  try {
    await upload.file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Error("this cannot be read; if it is a folder, drop the files inside it");
      });
    await request(fileUrl(path, { overwrite }), { method: "PUT", body: upload.file });
    pending.delete(upload);
    tell(`Added ${path}`);
  } catch (error) {
    if (error.status === 409 && copy) return send(upload, { copy: copy + 1 });
    Object.assign(upload, { isTaken: error.status === 409, error: error.message });
    redraw();
  }
}

const add = (files) =>
  attempt(async () => {
    const { font_suffixes } = await (await request("api/files?limit=1")).json();
    const uploads = files.map((file) => {
      const isFont = font_suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix));
      return { file, key: uploadsMade++, path: `${isFont ? "fonts" : "inbox"}/${file.name.replace(/^\.+/, "")}` };
    });
    for (const upload of uploads) pending.add(upload);
    for (const upload of uploads) await send(upload);
    if (uploads.some((upload) => pending.has(upload))) location.hash = "#/files";
    else if (uploads.length > 1) return `Added ${counted(uploads.length, "file")}. Their names are under Files.`;
  });

export function acceptDrops() {
  const handle = (hovering) => (event) => {
    if (!event.dataTransfer.types.includes("Files") || (event.type === "dragleave" && event.relatedTarget)) return;
    event.preventDefault();
    if (isHovering !== hovering) redraw();
    isHovering = hovering;
    if (event.type === "drop") add([...event.dataTransfer.files]);
  };
  addEventListener("dragover", handle(true));
  addEventListener("dragleave", handle(false));
  addEventListener("drop", handle(false));
}

export const dropVeil = () => isHovering && h("div.veil", h("p", "Drop to add to the workspace"));

function kindOf(path) {
  if (path.startsWith("fonts/")) return "text";
  return /\.(csv|tsv|xlsx)$/i.test(path)
    ? "table"
    : /\.(png|jpe?g|webp|gif|avif|hei[cf]|tiff?|bmp|svg)$/i.test(path)
      ? "image"
      : "file";
}

const line = ({ path, key = path, thumbnail }, about, ...actions) =>
  h(
    "li.file",
    { key },
    h("span.tile", icon(kindOf(path)), thumbnail),
    h("div", h("p.name", path), about),
    h("div.actions", actions),
  );

function pendingRow(upload) {
  const button = (label, onclick) => h("button.button", { onclick }, label);
  const skip = () => {
    pending.delete(upload);
    redraw();
  };
  if (!upload.error) return line(upload, facts("Adding…"));
  return line(
    upload,
    h(
      "p.problem",
      { role: "alert" },
      upload.isTaken ? "A file of this name is already there." : sentence(upload.error),
    ),
    upload.isTaken && [
      button("Keep both", () => send(upload, { copy: 2 })),
      button("Replace", () => send(upload, { overwrite: true })),
    ],
    button("Skip", skip),
  );
}

function fileRow({ path, bytes: size, at }) {
  const onclick = () =>
    attempt(() => navigator.clipboard.writeText(path).then(() => `Copied ${path}. Paste it into your chat.`));
  const thumbnail =
    /\.(png|jpe?g|webp|gif|avif)$/i.test(path) && size < LARGEST_SHOWN && picture(fileUrl(path, { at }), "");
  return line(
    { path, thumbnail },
    facts(bytes(size), when(at)),
    h("button.button", { "aria-label": `Copy the name ${path}`, onclick }, icon("copy"), "Copy name"),
  );
}

export function filesView() {
  const listed = use("files", address("files", { offset: setting("offset"), limit: LIMIT }), "files");
  const onchange = ({ target }) => {
    add([...target.files]);
    target.value = "";
  };
  return h(
    "div.page",
    heading(
      "Files",
      h(
        "p.lede",
        "A picture pasted into a chat never reaches the design tools. Add it here, then give the chat its name.",
      ),
    ),
    h(
      "label.drop",
      h("span.prompt", "Drop photos, fonts and tables"),
      h("span.muted", "Logos, PDFs and Photoshop files too. Fonts are ready to use by their family name."),
      h("span.button.primary", icon("upload"), "Choose files"),
      h("input.unseen", { type: "file", multiple: true, onchange }),
    ),
    pending.size > 0 && h("ul.rows", [...pending].map(pendingRow)),
    loaded(listed, ({ items, total, workspace }) => [
      total > 0 && h("ul.rows", { "data-arrows": true }, items.map(fileRow)),
      pager("files", total, LIMIT),
      h("p.footnote", "The workspace is ", h("code", workspace), ". The chat’s server must use the same one."),
    ]),
  );
}
