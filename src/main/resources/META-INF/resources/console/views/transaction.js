/** @import { Change, Conflict, Reversal, Transaction, ViewContext } from "../lib/types.js" */
import { ApiError, call, get, isBeyondHistory } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { isObject } from "../lib/json.js";
import { go, href } from "../lib/route.js";
import { isAdmin } from "../lib/session.js";
import { actorName, changeList } from "../ui/changes.js";
import { openDialog } from "../ui/dialog.js";
import { deferred, failure, toast } from "../ui/feedback.js";
import { actionForm, button } from "../ui/forms.js";
import { card, dataTable, facts, page, time } from "../ui/layout.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { full, rowLink, rowTable } from "../ui/values.js";

/** With no more changes than this, each shows all its columns from the start. */
const MOST_OPENED = 5;

/** @param {ViewContext} context */
export async function transaction({ params, signal }) {
  if (!/^\d+$/.test(params.version ?? "")) throw new Error("This link names no version. Pick one under Transactions.");
  const found = await get(`transactions/${params.version}`, {}, signal);
  const { version, entries } = found;
  return page(
    {
      title: `Transaction #${version}`,
      lead: `${count(entries, "change")} in ${count(found.tables.length, "table")}, committed together.`,
      actions: isAdmin() && button("Revert…", () => previewRevert(version), "risky"),
    },
    h(
      "div",
      { class: "split" },
      card(
        "Who and when",
        facts([
          ["Committed", time(found.committedAt)],
          ["Actor", actorName(found)],
          ["Database login", found.dbUser],
          ["Database role", found.dbRole],
        ]),
      ),
      found.context !== null &&
        card("Context", isObject(found.context) ? rowTable(found.context) : full(found.context)),
    ),
    paged(entryPages(found, signal), (all) => changeList(all, { open: entries <= MOST_OPENED })),
  );
}

/**
 * One table's short retention ends the whole database's history early. The transaction's own tables may still have it.
 * @param {Transaction} found
 * @param {AbortSignal} signal
 */
function entryPages(found, signal) {
  /** @type {string[]} */
  let table = [];
  let { since, until } = found;
  return async (/** @type {string | undefined} */ next) => {
    const read = () => get("changes", { table, since: next ?? since, until, limit: PAGE_SIZE }, signal);
    try {
      return await read();
    } catch (error) {
      if (next || !isBeyondHistory(error)) throw error;
      table = found.tables.map((counts) => counts.table);
      ({ since, until } = await get(`transactions/${found.version}`, { table }, signal));
      return read();
    }
  };
}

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
