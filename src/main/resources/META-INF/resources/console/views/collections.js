/** @import { ViewContext } from "../lib/types.js" */
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { editCollection } from "../admin/collection-editor.js";
import { empty } from "../ui/feedback.js";
import { button } from "../ui/forms.js";
import { badge, dataTable, page } from "../ui/layout.js";

/** @param {ViewContext} context */
export async function collections({ signal }) {
  const [{ items }, tracked] = await Promise.all([get("collections", {}, signal), get("tables", {}, signal)]);
  const example = { table: tracked.items[0]?.table ?? "public.todos", where: { owner: { claim: "sub" } } };
  const taken = items.map(({ name }) => name);
  return page(
    {
      title: "Collections",
      lead: "The tables, rows and columns that your application's users may sync and change.",
      actions: button("New collection…", () => editCollection({ tables: [example] }, taken), "primary"),
    },
    items.length
      ? dataTable(
          "Collections",
          [
            ["Name", ({ name }) => h("a", { href: href("collection", { name }) }, name)],
            ["Tables", ({ tables }) => tables.map(({ table }) => table).join(", ")],
            [
              "Rules",
              ({ tables }) =>
                tables.some(({ problem }) => problem) ? badge("Broken", "bad") : badge("In force", "good"),
            ],
            [
              "Users may",
              ({ tables }) =>
                tables.some(({ write }) => write?.length) ? badge("read and write", "warn") : badge("read", "info"),
            ],
          ],
          items,
        )
      : empty("No collections yet", "Users reach no data until a collection grants it. Auditing needs none."),
  );
}
