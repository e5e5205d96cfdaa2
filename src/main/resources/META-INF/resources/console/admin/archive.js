/** @import { Archive, Archived } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { count, duration, size } from "../lib/format.js";
import { notice } from "../ui/feedback.js";
import { field, input } from "../ui/forms.js";
import { facts, time } from "../ui/layout.js";
import { entryCount } from "./purge-preview.js";

/** @param {Archived} archived */
export const archivedSize = ({ entries, bytes }) => `${entryCount(entries)}, ${size(bytes)}`;

/** @param {Archived} archived */
export const archivedReach = ({ from, through }) => from && through && [time(from), " to ", time(through)];

/** @param {string | undefined} after */
export const archivedAfter = (after) => (after && after !== "never" ? duration(after) : "Never");

/**
 * @param {string | undefined} after
 * @param {string} placeholder
 */
export const archiveField = (after, placeholder) =>
  field("Archive after", input("archiveAfter", after, { placeholder }), "A duration such as P30D, or never.");

/** @param {Archive} archive */
export function archiveFacts(archive) {
  if (!archive.url)
    return h(
      "p",
      { class: "muted" },
      "None is set up. With TIDEMARK_ARCHIVE_URL, old history can move to files or S3.",
    );
  return [
    archive.problem && notice("warn", "The archive cannot be used", h("p", {}, archive.problem)),
    facts([
      ["Place", h("code", {}, archive.url)],
      ["Size", `${archivedSize(archive)} in ${count(archive.files, "file")}`],
      ["Reach", archivedReach(archive) ?? "Nothing has been archived"],
    ]),
  ];
}
