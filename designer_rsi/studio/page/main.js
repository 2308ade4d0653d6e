// The frame around every view.

import { connection, launch, refresh, use, watch } from "./data.js";
import { h, mount, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { onClick, onKey } from "./keys.js";
import { closeQuestions, notices } from "./notices.js";
import { command, empty } from "./parts.js";
import { loadMore } from "./pictures.js";
import { keepPlaces, listAddress, returnToPlace } from "./places.js";
import { route } from "./route.js";
import { onStageKey } from "./stage/shortcuts.js";
import { clientView } from "./views/client.js";
import { clientsView, rulesWaiting } from "./views/clients.js";
import { documentView } from "./views/document.js";
import { documentsView } from "./views/documents.js";
import { acceptDrops, dropVeil, filesView } from "./views/files.js";
import { directionsView, optionsView } from "./views/options.js";
import { progressView } from "./views/progress.js";
import { skillView } from "./views/skill.js";
import { skillsView } from "./views/skills.js";
import { verdictView } from "./views/verdict.js";
import { verdictsView } from "./views/verdicts.js";

const CLOCK_MS = 10_000; // keeps "2 min ago" true
const SECTIONS = new Map([
  ["documents", { label: "Documents", all: documentsView, one: documentView }],
  ["clients", { label: "Clients", all: clientsView, one: clientView }],
  ["options", { label: "Options", all: optionsView, one: directionsView }],
  ["files", { label: "Files", all: filesView }],
  ["skills", { label: "Skills", all: skillsView, one: skillView }],
  ["verdicts", { label: "Verdicts", all: verdictsView, one: verdictView }],
  ["progress", { label: "Progress", all: progressView }],
]);
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Going back to the system's theme follows the system again. */
function themeSwitch() {
  const system = systemIsDark.matches ? "dark" : "light",
    theme = localStorage.getItem("theme") ?? system;
  const other = theme === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  const onclick = () => {
    if (other === system) localStorage.removeItem("theme");
    else localStorage.setItem("theme", other);
    redraw();
  };
  return h(
    "button.bare",
    { "aria-label": `Use the ${other} theme`, title: `Use the ${other} theme`, onclick },
    icon("theme"),
  );
}

/** This tab goes on only if the studio comes back on the same port. */
function troubleBanner() {
  const studio = launch.studio ?? "designer-rsi studio";
  const advice =
    connection.trouble === "locked"
      ? ["This browser is no longer let in. For a new link, run ", command(studio)]
      : ["The studio has stopped. To go on, run ", command(`${studio} --port ${location.port}`)];
  return h("p.banner", { role: "alert" }, advice);
}

function bar(section, item) {
  const undecided = use("undecided", "undecided", "learning").data?.total;
  const waiting = undecided > 0 && h("span.count.accent", undecided, h("span.unseen", " to decide"));
  return h(
    "header.bar",
    h("button.button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to the content"),
    h("a.wordmark", { href: "#/documents" }, h("img", { src: "mark.svg", alt: "" }), "Designer RSI"),
    h(
      "nav",
      { "aria-label": "Sections", "data-arrows": true },
      [...SECTIONS].map(([name, { label }]) =>
        h(
          "a",
          {
            href: name === section && item ? listAddress(`#/${name}`) : `#/${name}`,
            "aria-current": name === section && "page",
          },
          label,
          name === "verdicts" && waiting,
          name === "clients" && rulesWaiting(),
        ),
      ),
    ),
    h("span.live", { class: connection.trouble && "lost" }, connection.trouble ? "Offline" : "Live"),
    themeSwitch(),
  );
}

function page() {
  const { section, item } = route(),
    view = SECTIONS.get(section)?.[item ? "one" : "all"];
  const lost = empty("There is no such page", h("p", h("a.link", { href: "#/documents" }, "See the documents")));
  return [
    bar(section, item),
    connection.trouble && troubleBanner(),
    h("main", { key: `${section}/${item}`, tabindex: -1 }, view ? view(encodeURIComponent(item)) : lost),
    dropVeil(),
    notices(),
  ];
}

function afterEachDraw() {
  loadMore(); // first, so that the picture does not wait for the checks
  refresh();
  returnToPlace();
  document.title = [document.querySelector("h1")?.textContent, "Designer RSI"].filter(Boolean).join(" · ");
}

await watch();
mount(page, afterEachDraw);

localStorage.setItem("folder", new URL(".", location).pathname); // a later visit to / finds the way here by it
keepPlaces();
addEventListener("hashchange", closeQuestions);
addEventListener("click", onClick, { capture: true });
addEventListener("keydown", onStageKey);
addEventListener("keydown", onKey);
addEventListener("resize", redraw);
systemIsDark.addEventListener("change", redraw);
setInterval(redraw, CLOCK_MS);
acceptDrops();
