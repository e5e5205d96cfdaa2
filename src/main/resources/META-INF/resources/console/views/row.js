/** @import { Entry, Params, Row, ViewContext } from "../lib/types.js" */
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { isObject, parseTyped } from "../lib/json.js";
import { presentNames } from "../lib/renames.js";
import { href, hrefWith } from "../lib/route.js";
import { isAdmin } from "../lib/session.js";
import { entryFeed } from "../ui/changes.js";
import { erase } from "../admin/erasure.js";
import { deferred, empty } from "../ui/feedback.js";
import { filterBar, timeField } from "../ui/filters.js";
import { button } from "../ui/forms.js";
import { card, linkButton, page } from "../ui/layout.js";
import { nearKeys } from "../ui/near-match.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { references } from "../ui/references.js";
import { keyText, rowTable } from "../ui/values.js";

/** @param {ViewContext} context */
export async function row({ params, signal }) {
  const { table, key, at, related, namedAt, position } = params;
  const keyValues = parseTyped(key ?? "null", "The key in this link");
  if (!table || !isObject(keyValues)) throw new Error("This link names no table and key. Find the row under Rows.");
  if (!namedAt) return rowPage(table, keyValues, params, signal);

  const entry = { committedAt: namedAt, position: Number(position) };
  const present = await presentNames({ table, key: keyValues }, entry, signal);
  history.replaceState(null, "", href("row", { table: present.table, key: JSON.stringify(present.key), at, related }));
  return rowPage(present.table, present.key, params, signal);
}

/**
 * @param {string} table
 * @param {Row} keyValues
 * @param {Params} params
 * @param {AbortSignal} signal
 */
async function rowPage(table, keyValues, { at, related }, signal) {
  const key = JSON.stringify(keyValues);
  const info = await get(`tables/${encodeURIComponent(table)}`, {}, signal);

  const aside = (/** @type {Entry} */ { committedAt }) =>
    h("a", { href: hrefWith({ at: committedAt }), "aria-current": committedAt === at && "time" }, "State then");
  const feed = entryFeed({ named: Boolean(related), aside });

  async function state() {
    const [rows, keys] = await Promise.all([get("rows", { table, key, at }, signal), get("foreign-keys", {}, signal)]);
    const [found] = rows.items;
    return [
      found
        ? rowTable(found.row, found.erased, found.unknown)
        : h("p", { class: "muted" }, at ? "The row did not exist at that moment." : "The row does not exist now."),
      references(keys.items, info.table, [found?.row ?? keyValues]),
    ];
  }

  return page(
    {
      title: `${table} · ${keyText(keyValues)}`,
      lead: "Every change to this row, and what it held at any moment.",
      actions: [
        linkButton(related ? "This row alone" : "With related rows", hrefWith({ related: related ? "" : "true" })),
        linkButton("Export", href("export", { table, key })),
        isAdmin() && button("Erase values…", () => erase(info, keyValues, signal), "risky"),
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
        (cursor) => get("changes", { table, key, related, cursor, order: "desc", limit: PAGE_SIZE }, signal),
        (all, added) =>
          all.length
            ? feed.addOlder(added)
            : empty(
                "No recorded changes",
                "No row with this key has changed within the history that is kept.",
                deferred(() => nearKeys(table, keyValues, signal)),
              ),
      ),
    ),
  );
}
