/** @import { Query } from "../lib/route.js" */
/** @import { Gap, Params, ViewContext } from "../lib/types.js" */
import { request, tablesWithHistory } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { size } from "../lib/format.js";
import { go, hrefWith } from "../lib/route.js";
import { conditionBar } from "../ui/conditions.js";
import { notice } from "../ui/feedback.js";
import {
  actorField,
  columnField,
  filterValues,
  operationField,
  periodFields,
  searchField,
  tableField,
  timeField,
} from "../ui/filters.js";
import { actionForm, field, input, select } from "../ui/forms.js";
import { gapNotices } from "../ui/gaps.js";
import { card, page } from "../ui/layout.js";
import { task } from "../ui/task.js";

/** @type {[string, string][]} */
const SOURCES = [
  ["changes", "Every change"],
  ["net-changes", "Net changes"],
  ["rows", "A table's rows"],
  ["ddl", "Schema history"],
];

/** @type {[string, string][]} */
const FORMATS = [
  ["csv", "CSV, for spreadsheets"],
  ["ndjson", "NDJSON, for programs"],
];

/** The browser needs the file until it has copied it, and does not say when that is. */
const SAVING_MILLIS = 600_000;

/** @param {ViewContext} context */
export async function exportView({ params, signal }) {
  const tables = await tablesWithHistory(signal);
  const source = SOURCES.find(([name]) => name === params.source)?.[0] ?? "changes";
  const searchable = ["changes", "rows"].includes(source);
  const outcome = h("div", { class: "stack", role: "status" });
  const running = task(signal);

  async function action() {
    const { format, ...query } = filterValues(form);
    const partial = ["changes", "net-changes"].includes(source) || undefined;
    const name = `tidemark-${source}-${new Date().toISOString().slice(0, 10)}.${format}`;
    const accept = format === "csv" ? "text/csv" : "application/x-ndjson";
    fill(outcome);
    const saved = await running.run((progress, stop) =>
      download(
        source,
        { ...query, source: "", partial, where: searchable ? params.where : "" },
        accept,
        progress,
        stop,
      ),
    );
    if (!saved) return;
    const { file, gaps } = saved;
    const url = URL.createObjectURL(file);
    h("a", { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), SAVING_MILLIS);
    fill(outcome, notice("good", "The export is saved", h("p", {}, `${name}, ${size(file.size)}`)), gapNotices(gaps));
  }

  const sourceChoice = select("source", source, SOURCES);
  const form = actionForm(
    { submit: "Download", action },
    h(
      "div",
      { class: "filters" },
      field("What", sourceChoice),
      tableField(tables, params.table, source === "rows" ? undefined : "All tables"),
      field("Format", select("format", params.format === "ndjson" ? "ndjson" : "csv", FORMATS)),
    ),
    h("div", { class: "filters" }, source === "rows" ? timeField("As of", "at", params.at) : periodFields(params)),
    source === "changes" && h("div", { class: "filters" }, entryFilters(params)),
    searchable && conditionBar(tables, params),
    running.element,
    outcome,
  );
  form.addEventListener("change", ({ target }) => {
    const chosen = hrefWith(filterValues(form));
    if (target === sourceChoice) go(chosen);
    else history.replaceState(null, "", chosen);
  });

  return page(
    { title: "Export", lead: "Download a whole range. A file is saved only once all of it has arrived." },
    card("Choose what to export", form),
  );
}

/** @param {Params} params */
const entryFilters = (params) => [
  searchField(params),
  operationField(params),
  actorField(params),
  columnField(params),
  field("Row key, as JSON", input("key", params.key, { placeholder: "Any" })),
];

/**
 * @param {string} path
 * @param {Query} query
 * @param {string} accept
 * @param {(label: string) => void} onProgress
 * @param {AbortSignal} signal
 */
async function download(path, query, accept, onProgress, signal) {
  const response = await request("GET", path, { query, accept, signal });
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      bytes += chunk.length;
      onProgress(`${size(bytes)} received`);
      next.enqueue(chunk);
    },
  });
  const file = await new Response(response.body?.pipeThrough(counter)).blob().catch((cause) => {
    throw new Error(`The export broke off after ${size(bytes)}, so no file was saved. Try again.`, { cause });
  });
  return { file, gaps: /** @type {Gap[]} */ (JSON.parse(response.headers.get("Tidemark-Gaps") ?? "[]")) };
}
