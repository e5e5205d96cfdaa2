/** @import { Entry, Params, ViewContext } from "../lib/types.js" */
import { get, tablesWithHistory } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { go, href, hrefWith } from "../lib/route.js";
import { unnamedShare } from "../ui/attribution.js";
import { entryFeed } from "../ui/changes.js";
import { activityChart } from "../ui/chart.js";
import { conditionBar } from "../ui/conditions.js";
import { deferred, empty } from "../ui/feedback.js";
import {
  actorField,
  columnField,
  filterBar,
  operationField,
  periodFields,
  searchField,
  tableField,
} from "../ui/filters.js";
import { linkButton, page } from "../ui/layout.js";
import { liveToggle } from "../ui/live-toggle.js";
import { nearActors } from "../ui/near-match.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { nothingTracked } from "../admin/tracking.js";

const CHART_REFRESH_MILLIS = 3000;

/** @param {ViewContext} context */
export async function timeline({ params, signal }) {
  const { table, search, where, op, actor, column, from, to } = params;
  const head = { title: "Timeline", lead: "Every change, newest first, with who made it and what it replaced." };
  const tables = await tablesWithHistory(signal);
  if (!tables.length) return page(head, nothingTracked());

  const filters = { table, search, where, op, actor, column };
  const filtered = Object.values({ ...filters, from, to }).some(Boolean);
  const chart = chartPanel(params, signal);
  const controls = h("span", { class: "cluster" });
  const feed = entryFeed();
  const nothing = h("div", {});
  const whyNothing = () =>
    filtered
      ? empty(
          "No changes match",
          "Widen the range or remove a filter.",
          deferred(() => nearActors(actor, signal)),
        )
      : empty("No changes yet", "Write to a tracked table and the change appears here.");

  async function entries() {
    // The list ends at this token and the stream starts at it, so that no change is missed or shown twice.
    const { token: now } = await get("token", { table }, signal);
    const query = { ...filters, from, to, partial: true, until: to ? undefined : now, order: "desc", limit: PAGE_SIZE };
    const list = paged(
      (cursor) => get("changes", { ...query, cursor }, signal),
      (_all, added) => [feed.addOlder(added), !feed.element.firstChild && fill(nothing, whyNothing())],
    );
    if (to) return list;
    const onEntries = (/** @type {Entry[]} */ arrived) => {
      if (!arrived.length) return;
      nothing.remove();
      feed.addNewer(arrived);
      chart.refreshSoon();
    };
    const live = liveToggle(filters, now, onEntries, signal);
    fill(controls, live.controls);
    return [live.problem, list];
  }

  return page(
    { ...head, actions: [controls, linkButton("Export", href("export", { ...filters, from, to }))] },
    filterBar(
      searchField(params),
      tableField(tables, table, "All tables"),
      periodFields(params),
      operationField(params),
      actorField(params),
      columnField(params),
    ),
    h(
      "div",
      { class: "cluster" },
      conditionBar(tables, params),
      filtered && h("a", { href: href("timeline") }, "Clear filters"),
      actorNote(table, signal),
    ),
    chart.element,
    deferred(entries),
  );
}

/**
 * The list below reports a failure, and one report is enough.
 * @param {string | undefined} table
 * @param {AbortSignal} signal
 */
function actorNote(table, signal) {
  const element = h("span", { class: "muted aside", "aria-busy": "true" });
  const link = h("a", { href: href("actors", { table }) }, "How to name them");
  void get("attribution", { table }, signal)
    .then((counted) => counted.withoutActor > 0 && fill(element, unnamedShare(counted), " ", link))
    .catch(() => null)
    .then(() => element.removeAttribute("aria-busy"));
  return element;
}

/**
 * @param {Params} params
 * @param {AbortSignal} signal
 */
function chartPanel({ table, from, to, search, where, op, actor, column }, signal) {
  const caveat = search || where || op || actor || column ? "in all, before the other filters" : undefined;
  const draw = async () => {
    const activity = await get("activity", { table, from, to, partial: true, buckets: 80 }, signal);
    return activity.total > 0 && activityChart(activity, (range) => go(hrefWith(range)), caveat);
  };
  // The list below reports a bad filter or range, and one report is enough.
  const element = deferred(() => draw().catch(() => null));
  let due = false;

  async function redraw() {
    const drawn = await draw().catch(() => null);
    due = false;
    if (element.matches(":hover, :focus-within")) refreshSoon();
    else if (drawn) fill(element, drawn);
  }

  function refreshSoon() {
    if (due || signal.aborted) return;
    due = true;
    setTimeout(redraw, CHART_REFRESH_MILLIS);
  }

  return { element, refreshSoon };
}
