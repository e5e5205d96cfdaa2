/** @import { TableInfo, TrackedSchema, TrackingOptions } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { confirmChange } from "../ui/dialog.js";
import { checkbox, field, input, select, typed, typedNames } from "../ui/forms.js";
import { muted } from "../ui/layout.js";
import { archiveField } from "./archive.js";
import { previewedPut, RETENTION_HINT } from "./purge-preview.js";
import { leftOutBadge } from "./tracking.js";

const HOLD_LABEL = "On hold: nothing is purged or erased";

/** @param {string | undefined} leftOut */
const needsKeeping = (leftOut) => leftOut === "secret" || leftOut === "derived";

/**
 * Only what was changed is sent. The rest stays as it is, and goes on following the schema where it does.
 * @param {TrackingOptions} shown
 * @param {Record<string, unknown>} chosen
 */
const changesTo = (shown, chosen) =>
  Object.fromEntries(
    Object.entries(chosen)
      .map(([name, value]) => [name, (Array.isArray(value) ? value.length && value : value) || null])
      .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(Reflect.get(shown, String(name)) || null)),
  );

/** @param {TrackingOptions} options */
const keepingFields = ({ retention, archiveAfter, hold }) => [
  field("Keep history for", input("retention", retention, { placeholder: "The default" }), RETENTION_HINT),
  archiveField(archiveAfter, "The default"),
  checkbox(HOLD_LABEL, { name: "hold", checked: hold }),
];

/** @param {FormData} data */
const keepingChoice = (data) => ({
  retention: typed(data, "retention"),
  archiveAfter: typed(data, "archiveAfter"),
  hold: data.has("hold"),
});

/**
 * Starts tracking a table, resumes it, or changes how.
 * @param {TableInfo} info
 */
export function editTracking({ table, tracked, columns, key, options = {}, ownOptions = {} }) {
  const optional = columns.filter(({ name, leftOut }) => !key?.includes(name) && leftOut !== "virtual");
  const capture = options.capture ?? "rows";
  const takesLater = !options.includeColumns;
  const saving = previewedPut();

  /** @param {FormData} data */
  function columnChoice(data) {
    const kept = data.getAll("column").map(String);
    const flipped = optional.filter(({ name, captured }) => captured !== kept.includes(name));
    if (!flipped.length && takesLater === data.has("future")) return {};
    if (!data.has("future")) return { includeColumns: kept, excludeColumns: null };
    const left = optional.filter(
      ({ name, leftOut }) => !kept.includes(name) && !needsKeeping(leftOut) && leftOut !== "schema",
    );
    const keep = optional.filter(
      ({ name, leftOut }) => kept.includes(name) && (needsKeeping(leftOut) || options.keepColumns?.includes(name)),
    );
    const [excludeColumns, keepColumns] = [left, keep].map((some) => some.map(({ name }) => name));
    return { includeColumns: null, excludeColumns, keepColumns };
  }

  /** @param {FormData} data */
  function action(data) {
    const chosen = { capture: typed(data, "capture"), key: typed(data, "key"), ...keepingChoice(data) };
    const body = changesTo({ ...ownOptions, capture }, { ...chosen, ...columnChoice(data) });
    // An empty list means only the key here, where elsewhere it means no list.
    if (!data.has("future") && !data.has("column")) body.includeColumns = [];
    return saving.put(`tables/${encodeURIComponent(table)}`, body);
  }

  confirmChange(
    {
      title: tracked ? `Options for ${table}` : `Track ${table}`,
      submit: tracked ? "Save" : "Start tracking",
      done: tracked ? "Options saved." : `Tracking ${table}.`,
      action,
    },
    field(
      "Capture",
      select("capture", capture, [
        ["rows", "Values before and after each change"],
        ["keys", "Only keys and the names of changed columns"],
      ]),
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "Columns to capture beside the key"),
      optional.map(({ name, type, captured, leftOut }) =>
        checkbox([name, " ", muted(type), " ", leftOut && leftOut !== "table" && leftOutBadge(leftOut)], {
          name: "column",
          value: name,
          checked: captured,
          disabled: leftOut === "schema",
        }),
      ),
      checkbox("Columns that are added later", { name: "future", checked: takesLater }),
    ),
    keepingFields(ownOptions),
    field(
      "Key index",
      input("key", options.key, { placeholder: "The primary key" }),
      "A unique index on non-null columns.",
    ),
    saving.element,
  );
}

/** @param {TrackedSchema} [tracked] without it, asks which schema to track */
export function editSchema(tracked) {
  const options = tracked?.options ?? {};
  const saving = previewedPut();
  /** @type {(label: string, name: "excludeTables" | "excludeColumns", hint: string) => HTMLElement} */
  const listField = (label, name, hint) =>
    field(label, input(name, options[name]?.join(", "), { placeholder: "None" }), hint);
  const action = (/** @type {FormData} */ data) =>
    saving.put(
      `schemas/${encodeURIComponent(tracked?.schema ?? typed(data, "schema"))}`,
      changesTo(options, {
        excludeTables: typedNames(data, "excludeTables"),
        excludeColumns: typedNames(data, "excludeColumns"),
        ...keepingChoice(data),
      }),
    );

  confirmChange(
    {
      title: tracked ? `Options for the schema ${tracked.schema}` : "Track a schema",
      submit: tracked ? "Save" : "Start tracking",
      done: tracked ? "Options saved." : "The schema is tracked.",
      action,
    },
    !tracked &&
      field(
        "Schema",
        input("schema", "public", { required: true, pattern: ".*\\S.*" }),
        "Its tables are tracked, also those created later. Columns named like credentials are left out.",
      ),
    listField("Tables to skip", "excludeTables", "Separated by commas. * stands for any text."),
    listField("Columns to leave out", "excludeColumns", "Separated by commas. They are left out of every table."),
    keepingFields(options),
    saving.element,
  );
}
