/** @import { Removal, Verdict, VerificationLine, ViewContext } from "../lib/types.js" */
import { ApiError, get, lines, request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { parseExact, parseTyped } from "../lib/json.js";
import { transactionLink } from "../ui/changes.js";
import { notice } from "../ui/feedback.js";
import { actionForm, codeArea, copyButton, field, typed } from "../ui/forms.js";
import { card, dataTable, page, time } from "../ui/layout.js";
import { task } from "../ui/task.js";

/** @param {ViewContext} context */
export function verify({ params, signal }) {
  const taken = h("div", { class: "stack" });
  const outcome = h("div", { class: "stack", role: "status" });
  const running = task(signal);

  async function takeDigest() {
    const { digest, version } = await get("integrity/digest", {}, signal);
    const copy = copyButton("Copy digest", () => digest);
    fill(taken, h("pre", {}, digest), h("div", { class: "cluster" }, copy, `Covers the log up to version ${version}.`));
  }

  /** @param {FormData} data */
  async function check(data) {
    fill(outcome);
    const verdict = await running.run((progress, stop) => verification(typed(data, "digest"), progress, stop));
    if (verdict) fill(outcome, report(verdict));
  }

  return page(
    { title: "Verify", lead: "Check that no entry in the log was edited, removed or inserted." },
    h(
      "div",
      { class: "split" },
      card(
        "1. Take a digest",
        h(
          "p",
          { class: "muted" },
          "A fingerprint of the log so far. Keep it where the database's admins cannot change it.",
        ),
        actionForm({ submit: "Take a digest", tone: "", action: takeDigest }),
        taken,
      ),
      card(
        "2. Later, verify against it",
        actionForm(
          { submit: "Verify the log", action: check },
          field(
            "Digest",
            codeArea("digest", params.digest ?? "", { rows: 2 }),
            "Without one, the log is only checked against itself, which a recomputed chain would pass.",
          ),
          running.element,
        ),
      ),
    ),
    outcome,
  );
}

/**
 * @param {string} digest alone, or within the JSON that the API gave
 * @param {(label: string, share?: number) => void} onProgress
 * @param {AbortSignal} signal
 */
async function verification(digest, onProgress, signal) {
  const body = digest.startsWith("{") ? parseTyped(digest, "The digest") : digest ? { digest } : undefined;
  const response = await request("POST", "integrity/verify", { body, accept: "application/x-ndjson", signal });
  for await (const line of lines(response)) {
    const { progress, result, error } = /** @type {VerificationLine} */ (parseExact(line));
    if (error) throw new ApiError(error);
    if (result) return result;
    if (progress) {
      onProgress(
        `${count(progress.entries, "entry", "entries")} checked`,
        progress.version / (progress.lastVersion || 1),
      );
    }
  }
  throw new Error("The verification broke off before its verdict. Run it again.");
}

/** @param {Verdict} verdict */
function report(verdict) {
  const removals = [...verdict.purges, ...verdict.erasures];
  return [
    summary(verdict),
    removals.length > 0 && h("h2", {}, "Removals on record: check that each was meant to happen"),
    removals.length > 0 && removalTable(removals),
    verdict.next && h("p", { class: "muted" }, "There are more. GET /v1/integrity/removals lists them all."),
  ];
}

/** @param {Verdict} verdict */
function summary({ intact, anchored, entries, fromVersion, toVersion, problem, firstBadVersion }) {
  if (!intact) {
    const start =
      firstBadVersion !== null && h("p", {}, "The damage begins at ", transactionLink(firstBadVersion), ".");
    return notice("bad", "The log does not match", h("p", {}, problem), start);
  }
  const checked = h("p", {}, `Checked ${count(entries, "entry", "entries")}, versions ${fromVersion} to ${toVersion}.`);
  return anchored
    ? notice("good", "The log is intact", checked)
    : notice(
        "info",
        "The log agrees with itself",
        checked,
        h("p", {}, "Only a digest can show that it was not rewritten."),
      );
}

/** @param {Removal[]} removals */
const removalTable = (removals) =>
  dataTable(
    "Removals",
    [
      ["When", ({ at }) => time(at)],
      ["Kind", ({ kind }) => sentence(kind)],
      ["Table", ({ table }) => table],
      ["Removed", ({ erased, toVersion }) => erased?.join(", ") ?? `History up to version ${toVersion}`],
      ["By", ({ actor }) => actor],
    ],
    removals,
  );
