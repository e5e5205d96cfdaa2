/** @import { ApiKey, TableInfo, ViewContext } from "../lib/types.js" */
import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ZONE } from "../lib/format.js";
import { refresh } from "../lib/route.js";
import { endSession, session } from "../lib/session.js";
import { confirmChange, openDialog } from "../ui/dialog.js";
import { empty, notice } from "../ui/feedback.js";
import { actionForm, button, checkbox, copyButton, field, input, select, typed, typedNames } from "../ui/forms.js";
import { badge, dataTable, muted, page, time } from "../ui/layout.js";

/** @param {ViewContext} context */
export async function keys({ signal }) {
  const [{ items }, tables] = await Promise.all([get("keys", {}, signal), get("tables", {}, signal)]);
  return page(
    {
      title: "API keys",
      lead: "An admin key can do everything. An auditor key reads history, of all tables or of some.",
      actions: button("New key…", () => create(tables.items), "primary"),
    },
    items.length
      ? dataTable(
          "API keys",
          [
            ["Name", ({ name }) => h("strong", {}, name)],
            ["Role", ({ role }) => badge(role, role === "admin" ? "warn" : "info")],
            ["Reads", (key) => [...key.tables, ...key.schemas.map((name) => `${name}.*`)].join(", ") || "Every table"],
            ["Created", ({ createdAt }) => time(createdAt)],
            ["Expires", expiry],
            ["Access", (key) => button("Revoke…", () => revoke(key), "risky")],
          ],
          items,
        )
      : empty("No keys yet", "Give each person or program its own key, so that the admin log can tell them apart."),
  );
}

/** @param {ApiKey} key */
function expiry({ expiresAt }) {
  if (!expiresAt) return muted("Never");
  return h("span", {}, time(expiresAt), Date.parse(expiresAt) <= Date.now() && [" ", badge("expired", "bad")]);
}

/** @param {TableInfo[]} tables */
function create(tables) {
  const access = select("access", "all", [
    ["all", "Auditor of every table"],
    ["some", "Auditor of some tables"],
    ["admin", "Admin"],
  ]);
  const grants = h(
    "fieldset",
    { hidden: true },
    h("legend", {}, "Tables"),
    tables.map(({ table }) => checkbox(table, { name: "table", value: table })),
    field("Whole schemas", input("schemas", "", { placeholder: "None" }), "Separated by commas."),
  );
  access.addEventListener("change", () => (grants.hidden = access.value !== "some"));

  /** @param {FormData} data */
  async function action(data) {
    const schemas = typedNames(data, "schemas");
    const expires = typed(data, "expiresAt");
    const body = {
      name: typed(data, "name"),
      role: access.value === "admin" ? "admin" : "auditor",
      ...(access.value === "some" && { tables: data.getAll("table"), schemas }),
      ...(expires && { expiresAt: new Date(expires).toISOString() }),
    };
    const { key = "" } = /** @type {ApiKey} */ (await call("POST", "keys", { body }));
    dialog.close();
    reveal(key);
  }

  const dialog = openDialog("New API key", (close) =>
    actionForm(
      { submit: "Create key", action, beside: button("Cancel", close) },
      field("Name", input("name", "", { required: true, maxlength: 100 }), "Who or what will use it."),
      field("Role", access),
      grants,
      field("Expires", input("expiresAt", "", { type: "datetime-local" }), `In ${ZONE}. Leave it empty for never.`),
    ),
  );
}

/** @param {string} secret */
function reveal(secret) {
  openDialog("Copy the key now", (close) => [
    h("p", {}, "It is stored only as a hash, so it cannot be shown again."),
    h("pre", {}, secret),
    h(
      "div",
      { class: "cluster" },
      copyButton("Copy", () => secret),
      button("Done", close, "primary"),
    ),
  ]).addEventListener("close", refresh);
}

/** @param {ApiKey} key */
function revoke({ id, name }) {
  const own = id === session()?.keyId;
  confirmChange(
    {
      title: `Revoke ${name}?`,
      submit: "Revoke",
      tone: "danger",
      done: "Revoked.",
      action: () =>
        call("DELETE", `keys/${id}`).then(() => (own ? endSession(`You revoked the key ${name}.`) : undefined)),
    },
    h("p", {}, "Whatever uses this key loses access at once. This cannot be undone."),
    own && notice("warn", "You are signed in with this key", h("p", {}, "You will need another to sign in again.")),
  );
}
