/** @import { Collection, Rule } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { parseTyped, pretty } from "../lib/json.js";
import { go, href } from "../lib/route.js";
import { confirmChange } from "../ui/dialog.js";
import { codeArea, field, input, typed } from "../ui/forms.js";

const RULES_HINT =
  'Each table needs a "where": "all", or tests of columns by "claim", "equals" or "in". ' +
  '"columns" narrows what is read, and "write" allows insert, update or delete.';

/**
 * @param {Partial<Collection> & {tables: Rule[]}} collection without a name, a new one
 * @param {string[]} [taken] names that a new one must not overwrite
 */
export function editCollection({ name, tables, runAs, functions }, taken = []) {
  // The API adds each table's key, fields and problem to the rules that it was given.
  const rules = tables.map((rule) => ({ ...rule, key: undefined, fields: undefined, problem: undefined }));

  /** @param {FormData} data */
  async function action(data) {
    const chosen = name ?? typed(data, "name");
    if (taken.includes(chosen.toLowerCase()))
      throw new Error(`A collection named ${chosen} exists. Choose another name.`);
    const body = parseTyped(typed(data, "rules"), "The rules");
    await call("PUT", `collections/${encodeURIComponent(chosen)}`, { body });
    if (!name) go(href("collection", { name: chosen }));
  }

  confirmChange(
    { title: name ? `Rules of ${name}` : "New collection", submit: "Save", done: "Collection saved.", action },
    !name && field("Name", input("name", "", { required: true, pattern: ".*\\S.*" })),
    field(
      "Rules",
      codeArea("rules", pretty({ runAs, functions, tables: rules }), { rows: 16, required: true }),
      RULES_HINT,
    ),
  );
}
