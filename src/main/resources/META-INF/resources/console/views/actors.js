/** @import { Attribution, ViewContext } from "../lib/types.js" */
import { get, tablesWithHistory } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href } from "../lib/route.js";
import { unnamedShare } from "../ui/attribution.js";
import { deferred, empty, notice } from "../ui/feedback.js";
import { filterBar, tableField } from "../ui/filters.js";
import { card, dataTable, page } from "../ui/layout.js";

/** @param {ViewContext} context */
export async function actors({ params: { table }, signal }) {
  const tables = await tablesWithHistory(signal);
  return page(
    { title: "Actors", lead: "A change names a person only if the application says who it is acting for." },
    filterBar(tableField(tables, table, "All tables")),
    deferred(async () => report(await get("attribution", { table }, signal))),
    card(
      "Recipes",
      deferred(() => recipes(signal)),
    ),
  );
}

/** @param {Attribution} counted */
function report(counted) {
  if (!counted.changes) return empty("No changes yet", "Write to a tracked table, and look again.");
  if (!counted.withoutActor) return notice("good", `Each of the last ${count(counted.changes, "change")} has an actor`);
  return [
    notice("warn", unnamedShare(counted), h("p", {}, "They name only the database login that made them.")),
    dataTable(
      "Changes without an actor",
      [
        ["Table", ({ table }) => h("a", { href: href("timeline", { table }) }, table)],
        ["Login", ({ dbUser }) => dbUser],
        ["Without an actor", ({ changes }) => changes.toLocaleString()],
      ],
      counted.writers,
    ),
  ];
}

/**
 * docs/actors.md, which the build copies here, with a fold for each of its sections.
 * @param {AbortSignal} signal
 */
async function recipes(signal) {
  const response = await fetch("console/actors.md", { signal });
  if (!response.ok) throw new Error("The recipes did not load. They are in docs/actors.md.");
  const [introduction = "", ...sections] = (await response.text()).replace(/^# .*/, "").split(/^## /m);
  const fold = (/** @type {string} */ section) => {
    const [title, ...lines] = section.split("\n");
    return h("details", {}, h("summary", {}, title), h("div", { class: "stack" }, blocks(lines.join("\n"))));
  };
  return [blocks(introduction), sections.map(fold)];
}

/**
 * Code and paragraphs, without tables and links.
 * @param {string} markdown
 * @returns {HTMLElement[]}
 */
const blocks = (markdown) =>
  markdown.split(/^```.*\n/m).flatMap((part, place) =>
    place % 2
      ? [h("pre", {}, part.trimEnd())]
      : part
          .split(/\n\n|^- /m)
          .filter((text) => text.trim() && !text.trim().startsWith("|"))
          .map(paragraph),
  );

/** @type {(text: string) => HTMLElement} */
const paragraph = (text) =>
  h(
    "p",
    {},
    text
      .replace(/\[([^\]]+)]\([^)]+\)/g, "$1")
      .split("`")
      .map((part, place) => (place % 2 ? h("code", {}, part) : part)),
  );
