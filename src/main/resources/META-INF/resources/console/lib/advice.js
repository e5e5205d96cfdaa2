/** @import { Problem } from "./types.js" */

/** A sentence that tells a program which call to make, or which member to send. */
const FOR_PROGRAMS = /\/v1\/|\b(GET|PUT|POST|DELETE)\b|\b\w+=(true|\B)/;

/** @type {Partial<Record<string, string>>} */
const ON_SCREEN = {
  table_not_tracked: "Check the name, or track the table under Tables.",
  not_found: "Check the name, or pick it from its list.",
  invalid_request: "Correct it and try again.",
  token_expired: "Choose a later time.",
  history_incomplete: "Choose a later time. The timeline shows what was recorded.",
  key_required: "The timeline shows its changes.",
};

/** @param {string} text */
const sentences = (text) => text.split(/(?<=\.) (?=\p{Lu})/u);

/** @param {string} text of the API, which may also tell a program what to do */
export const forPeople = (text) =>
  sentences(text)
    .filter((sentence, place) => !place || !FOR_PROGRAMS.test(sentence))
    .join(" ");

/**
 * A problem in words for the person at the screen. The API's own advice stays unless it speaks of HTTP calls.
 * @param {Problem} problem
 */
export function explain({ code, detail }) {
  const [cause, ...advice] = sentences(detail);
  const usable = advice.filter((sentence) => !FOR_PROGRAMS.test(sentence));
  return [cause, ...usable, usable.length < advice.length && ON_SCREEN[code]].filter(Boolean).join(" ");
}
