/** @import { Change, Conflict, Entry, Reversal, ViewContext } from "../lib/types.js" */
import { ApiError, call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { isObject } from "../lib/json.js";
import { go, href } from "../lib/route.js";
import { isAdmin } from "../lib/session.js";
import { actorName, changeList, sameAuthor } from "../ui/changes.js";
import { openDialog } from "../ui/dialog.js";
import { deferred, failure, toast } from "../ui/feedback.js";
import { actionForm, button } from "../ui/forms.js";
import { dataTable, facts, page, time } from "../ui/layout.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { full, rowLink, rowTable } from "../ui/values.js";

/** With no more changes than this, each shows all its columns from the start. */
const MOST_OPENED = 5;

/** @param {ViewContext} context */
export async function transaction({ params, signal }) {
  if (!/^\d+$/.test(params.version ?? "")) throw new Error("This link names no version. Pick one under Transactions.");
  const found = await get(`transactions/${params.version}`, {}, signal);
  const { version, entries, since, until } = found;
  return page(
    {
      title: `Transaction #${version}`,
      lead: `${count(entries, "change")} in ${count(found.tables.length, "table")}, committed together.`,
      actions: isAdmin() && button("Revert…", () => previewRevert(version), "risky"),
    },
    paged(
      (next) => get("changes", { since: next ?? since, until, partial: true, limit: PAGE_SIZE }, signal),
      (all) =>
        byAuthor(all).map(({ author, changes }) => [
          authorCards(author),
          changeList(changes, { open: entries <= MOST_OPENED }),
        ]),
    ),
  );
}

/** @param {Entry[]} entries */
function byAuthor(entries) {
  /** @type {{author: Entry, changes: Entry[]}[]} */
  const runs = [];
  for (const entry of entries) {
    const last = runs.at(-1);
    if (last && sameAuthor(last.author, entry)) last.changes.push(entry);
    else runs.push({ author: entry, changes: [entry] });
  }
  return runs;
}

/** @param {Entry} author */
const authorCards = (author) =>
  h(
    "div",
    { class: "card split" },
    facts([
      ["Actor", actorName(author)],
      ["Committed", time(author.committedAt)],
      ["Database login", author.dbUser],
      ["Database role", author.dbRole],
    ]),
    (author.context ?? null) !== null &&
      facts([["Context", isObject(author.context) ? rowTable(author.context) : full(author.context)]]),
  );

/**
 * A preview gives both images, but does not list the columns that differ.
 * @param {Change} change
 */
function withChanged(change) {
  const { before, after } = change;
  const differs = (/** @type {string} */ name) => JSON.stringify(before?.[name]) !== JSON.stringify(after?.[name]);
  return { ...change, changed: Object.keys(after ?? {}).filter(differs) };
}

/** @param {number} version */
function previewRevert(version) {
  const revert = async (/** @type {boolean} */ dryRun) =>
    /** @type {Reversal} */ (await call("POST", `transactions/${version}/revert`, { query: { dryRun } }));

  async function apply() {
    const done = await revert(false);
    toast(`Transaction #${version} is reverted.`);
    go(href("transaction", { version: done.version ?? version }));
  }

  openDialog(`Revert transaction #${version}?`, (close) =>
    deferred(async () => {
      const cancel = button("Cancel", close);
      try {
        const { changes, total } = await revert(true);
        const shown = changes.slice(0, PAGE_SIZE).map(withChanged);
        return actionForm(
          { submit: "Revert", tone: "danger", action: apply, beside: cancel },
          h("p", {}, `This makes ${count(total, "change")} to your tables, as a new transaction that is logged too.`),
          h("p", { class: "muted" }, "Once started, it cannot be cancelled."),
          changeList(shown),
          total > shown.length && h("p", { class: "muted" }, `And ${(total - shown.length).toLocaleString()} more.`),
        );
      } catch (error) {
        const conflicts = error instanceof ApiError ? error.problem.conflicts : undefined;
        return [failure(error), conflicts?.length ? conflictTable(conflicts) : null, h("div", {}, cancel)];
      }
    }),
  );
}

/** @param {Conflict[]} conflicts */
const conflictTable = (conflicts) =>
  dataTable(
    "Rows in the way",
    [
      ["Row", ({ table, key }) => [table, key && rowLink({ table }, key)]],
      ["Why", ({ reason }) => sentence(reason)],
      ["Columns", ({ columns }) => columns?.join(", ")],
    ],
    conflicts,
  );
