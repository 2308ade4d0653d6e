// Every document, last changed first.

import { address, launch, use } from "../data.js";
import { h } from "../dom.js";
import { counted, pageSize, secondsSince } from "../format.js";
import { icon } from "../icons.js";
import { badge, command, facts, heading, loaded, noMatch, pager, searchBox, when } from "../parts.js";
import { sheet } from "../pictures.js";
import { route, setting } from "../route.js";

const LIMIT = 24,
  FRESH_SECONDS = 30;

const card = (document) =>
  h(
    "li",
    { key: document.doc },
    h(
      "a.card",
      { href: `#/documents/${document.doc}` },
      h("div.mount", { class: document.pages > 1 && "many" }, sheet(document, document.page, 520)),
      h("h2", document.title),
      facts(
        document.pages > 1 ? counted(document.pages, "page") : pageSize(document, document.page),
        when(document.changed),
      ),
      h(
        "div.flags",
        secondsSince(document.changed) < FRESH_SECONDS && badge("accent", "In progress"),
        document.private && badge("plain", icon("lock"), "Private"),
      ),
    ),
  );

const welcome = () =>
  h(
    "section.welcome",
    h("h1", "Your designs will appear here, ", h("em", "as they are made.")),
    h(
      "ol",
      h(
        "li",
        h("h2", "Connect a chat client"),
        h("p", "Quit the client, run this, and start it again. Cursor, VS Code and others work too."),
        launch.home && h("p", "First set DESIGNER_RSI_HOME to ", h("code", launch.home), ", as for this studio."),
        command(launch.install),
      ),
      h(
        "li",
        h("h2", "Hand over your material"),
        h(
          "p",
          "Drop photos, fonts and tables anywhere on this page, or ",
          h("a.link", { href: "#/files" }, "choose files"),
          ".",
        ),
      ),
      h(
        "li",
        h("h2", "Ask for a design"),
        h("p", "“Make an A4 poster for our jazz night: Blue Hour, Friday at 8.” Keep this page open to watch."),
      ),
    ),
  );

export function documentsView() {
  const { search } = route().query;
  const listed = use(
    "documents",
    address("documents", { search, offset: setting("offset"), limit: LIMIT }),
    "documents",
  );
  const total = listed.data?.total;
  if (listed.data?.is_new) return h("div.page", welcome());
  return h(
    "div.page",
    heading(
      "Documents",
      h("p.lede", listed.data && `${counted(total, "document")}, ${search ? "best match" : "last changed"} first`),
      searchBox("Search titles and briefs"),
    ),
    loaded(listed, ({ items }) => {
      if (!total) return noMatch();
      return [h("ul.cards", { "data-arrows": true }, items.map(card)), pager("documents", total, LIMIT)];
    }),
  );
}
