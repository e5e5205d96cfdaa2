/** @import { Entry, Row, ViewContext } from "../lib/types.js" */
import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { isObject, parseTyped } from "../lib/json.js";
import { presentNames } from "../lib/renames.js";
import { href, hrefWith } from "../lib/route.js";
import { isAdmin } from "../lib/session.js";
import { entryFeed } from "../ui/changes.js";
import { confirmChange } from "../ui/dialog.js";
import { deferred, empty } from "../ui/feedback.js";
import { filterBar, timeField } from "../ui/filters.js";
import { button, checkbox, field, input, typed } from "../ui/forms.js";
import { card, linkButton, page } from "../ui/layout.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { keyText, rowTable } from "../ui/values.js";

/** @param {ViewContext} context */
export async function row({ params, signal }) {
  const { table, key, at, namedAt, position } = params;
  const keyValues = parseTyped(key ?? "null", "The key in this link");
  if (!table || !isObject(keyValues)) throw new Error("This link names no table and key. Find the row under Rows.");
  if (!namedAt) return rowPage(table, keyValues, at, signal);

  const entry = { committedAt: namedAt, position: Number(position) };
  const present = await presentNames({ table, key: keyValues }, entry, signal);
  history.replaceState(null, "", href("row", { table: present.table, key: JSON.stringify(present.key), at }));
  return rowPage(present.table, present.key, at, signal);
}

/**
 * @param {string} table
 * @param {Row} keyValues
 * @param {string | undefined} at
 * @param {AbortSignal} signal
 */
async function rowPage(table, keyValues, at, signal) {
  const key = JSON.stringify(keyValues);
  const { columns } = await get(`tables/${encodeURIComponent(table)}`, {}, signal);
  const erasable = columns.map(({ name }) => name).filter((name) => !Object.hasOwn(keyValues, name));

  const aside = (/** @type {Entry} */ { committedAt }) =>
    h("a", { href: hrefWith({ at: committedAt }), "aria-current": committedAt === at && "time" }, "State then");
  const feed = entryFeed({ named: false, aside });

  async function state() {
    const [found] = (await get("rows", { table, key, at }, signal)).items;
    if (found) return rowTable(found.row, found.erased);
    return h("p", { class: "muted" }, at ? "The row did not exist at that moment." : "The row does not exist now.");
  }

  return page(
    {
      title: `${table} · ${keyText(keyValues)}`,
      lead: "Every change to this row, and what it held at any moment.",
      actions: [
        linkButton("Export", href("export", { table, key })),
        isAdmin() && button("Erase values…", () => erase(table, keyValues, erasable), "risky"),
      ],
    },
    h(
      "div",
      { class: "row-layout" },
      card(
        at ? `State at ${moment(at)}` : "State now",
        deferred(state),
        filterBar(timeField("As of", "at", at)),
        at && h("div", {}, h("a", { href: hrefWith({ at: "" }) }, "Back to now")),
      ),
      paged(
        (cursor) => get("changes", { table, key, cursor, order: "desc", limit: PAGE_SIZE }, signal),
        (all, added) =>
          all.length
            ? feed.addOlder(added)
            : empty("No recorded changes", "No row with this key has changed within the history that is kept."),
      ),
    ),
  );
}

/**
 * @param {string} table
 * @param {Row} key
 * @param {string[]} columns
 */
function erase(table, key, columns) {
  const action = (/** @type {FormData} */ data) => {
    const authors = data.has("authors");
    const what = { columns: data.getAll("column"), eraseActor: authors, eraseContext: authors };
    const version = typed(data, "keyBeforeVersion");
    const keyBeforeVersion = version ? Number(version) : undefined;
    return call("POST", "erasures", { body: { table, key, keyBeforeVersion, ...what } });
  };
  confirmChange(
    {
      title: "Erase values from this row's history?",
      submit: "Erase for good",
      tone: "danger",
      done: "Erased.",
      action,
    },
    h(
      "p",
      {},
      "This cannot be undone, and is itself put on record. The row in your table, and backups, stay as they are.",
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "What to erase"),
      columns.map((name) => checkbox(name, { name: "column", value: name })),
      checkbox("The actor and context of its changes", { name: "authors" }),
    ),
    field(
      "Had this key before version",
      input("keyBeforeVersion", "", { type: "number", min: "1" }),
      "Only if an erasure asked for keyBeforeVersion. Enter it on the page of the row's earlier key.",
    ),
  );
}
