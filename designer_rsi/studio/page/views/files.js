// Handing files to the agent. They can be dropped on any view.

import { address, launch, request, use } from "../data.js";
import { h, redraw, reveal } from "../dom.js";
import { bytes, counted, sentence } from "../format.js";
import { icon } from "../icons.js";
import { attempt, tell } from "../notices.js";
import { facts, heading, loaded, pager, when } from "../parts.js";
import { picture } from "../pictures.js";
import { route, setting } from "../route.js";

const LIMIT = 30,
  LARGEST_SHOWN = 12e6;
const pending = new Set(); // uploads under way, refused, waiting for a choice, or settled among such
let isHovering = false,
  uploadsMade = 0;

const fileUrl = (path, query) => address(`files/${path.split("/").map(encodeURIComponent).join("/")}`, query);

const numbered = (path, copy) => (copy ? path.replace(/(\.[^./]*)?$/, `-${copy}$1`) : path);
const visibleName = (file) => file.name.replace(/^\.+/, "");

/** Puts a file in the inbox under the first free name, and gives that. */
export async function addBeside(file, copy = 0) {
  const path = numbered(`inbox/${visibleName(file)}`, copy);
  try {
    await request(fileUrl(path), { method: "PUT", body: file });
    return path;
  } catch (error) {
    if (error.status === 409) return addBeside(file, (copy || 1) + 1);
    throw error;
  }
}

const DAMAGED = "This cannot be read as a font, or part of it is missing. Ask for the file again.";
const familiesOf = ({ families }) => families.map((family) => `“${family}”`).join(", ");

/** Its row stays until the others are settled too, or the next question would slide under the pointer. */
function settle(upload, outcome) {
  Object.assign(upload, { outcome, error: null });
  if ([...pending].every((one) => one.outcome)) pending.clear();
  redraw();
}

/** Sends one file. With `copy`, it takes the first free name from NAME-copy on. */
async function send(upload, { overwrite = false, copy = 0 } = {}) {
  Object.assign(upload, { isTaken: false, error: null, retry: null });
  redraw();
  const path = numbered(upload.path, copy);
  try {
    await upload.file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Error("this cannot be read; if it is a folder, drop the files inside it");
      });
    upload.retry = () => send(upload, { overwrite, copy });
    await request(fileUrl(path, { overwrite }), { method: "PUT", body: upload.file });
  } catch (error) {
    if (error.status === 409 && copy) return send(upload, { copy: copy + 1 });
    upload.isTaken = error.status === 409;
    upload.error = error.isOutage ? "the upload was cut short" : error.message;
    return redraw();
  }
  settle(upload, overwrite ? "Replaced" : `Added as ${path}`);
  await attempt(() => announce(upload, path));
}

async function announce(upload, path) {
  if (!path.startsWith("fonts/")) return `Added ${path}`;
  const [font] = (await (await request(address("api/files", { name: path }))).json()).items;
  if (font?.families?.length === 0) throw new Error((upload.damage = `The file ${path} was added. ${DAMAGED}`));
  return font?.families ? `Added ${path}. Ask for it as ${familiesOf(font)}.` : `Added ${path}`;
}

const add = (files) =>
  attempt(async () => {
    const uploads = files.map((file) => {
      const isFont = launch.font_suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix));
      return { file, key: uploadsMade++, path: `${isFont ? "fonts" : "inbox"}/${visibleName(file)}` };
    });
    for (const upload of uploads) pending.add(upload);
    for (const upload of uploads) await send(upload);
    const damage = uploads.flatMap((upload) => upload.damage ?? []).join("\n");
    if (uploads.some((upload) => upload.error)) showQuestions();
    else if (uploads.length > 1) tell(`Added ${counted(uploads.length, "file")}. Their names are under Files.`);
    if (damage) tell(damage, true);
  });

function showQuestions() {
  const show = () => reveal(".pending", ".pending .file:has(.problem)");
  if (route().section === "files") return show();
  addEventListener("hashchange", show, { once: true });
  location.hash = "#/files";
}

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
  if (!upload.error) return line(upload, facts(upload.outcome ?? "Adding…"));
  return line(
    upload,
    h(
      "p.problem",
      { role: "alert" },
      upload.isTaken ? "A file of this name is already there." : sentence(upload.error),
    ),
    upload.isTaken
      ? [
          button("Keep both", () => send(upload, { copy: 2 })),
          button("Replace", () => send(upload, { overwrite: true })),
        ]
      : upload.retry && button("Retry", upload.retry),
    button("Skip", () => settle(upload, "Skipped")),
  );
}

function fileRow(file) {
  const { path, bytes: size, at, families } = file;
  const onclick = () =>
    attempt(() => navigator.clipboard.writeText(path).then(() => `Copied ${path}. Paste it into your chat.`));
  const thumbnail =
    /\.(png|jpe?g|webp|gif|avif)$/i.test(path) && size < LARGEST_SHOWN && picture(fileUrl(path, { at }), "");
  return line(
    { path, thumbnail },
    [
      families?.length === 0 && h("p.problem", DAMAGED),
      facts(families?.length > 0 && `Ready as ${familiesOf(file)}`, bytes(size), when(at)),
    ],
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
      h("span.muted", "Logos, PDFs and Photoshop files too. Ask for a font by the family name that is listed for it."),
      h("span.button.primary", icon("upload"), "Choose files"),
      h("input.unseen", { type: "file", multiple: true, onchange }),
    ),
    pending.size > 0 && h("ul.rows.pending", [...pending].map(pendingRow)),
    loaded(listed, ({ items, total, workspace }) => [
      total > 0 && h("ul.rows", { "data-arrows": true }, items.map(fileRow)),
      pager("files", total, LIMIT),
      h("p.footnote", "The workspace is ", h("code", workspace), ". The chat’s server must use the same one."),
    ]),
  );
}
