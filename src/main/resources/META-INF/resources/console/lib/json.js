/** @import { Json, Row } from "./types.js" */

/**
 * Parses JSON and keeps the digits of any number that a double would change, such as 9007199254740993 or 1.10.
 * `JSON.stringify` writes those back as they came.
 * @param {string} text
 * @returns {unknown}
 */
export function parseExact(text) {
  return JSON.parse(text, (_key, value, { source }) =>
    typeof value === "number" && source !== undefined && String(value) !== source ? JSON.rawJSON(source) : value,
  );
}

/**
 * Parses what a person typed.
 * @param {string} text
 * @param {string} subject what to call it in the error
 */
export function parseTyped(text, subject) {
  try {
    return /** @type {Json} */ (parseExact(text));
  } catch (error) {
    throw new Error(`${subject} must be JSON: ${error instanceof Error ? error.message : error}`, { cause: error });
  }
}

/** @param {Json | undefined} value */
export const isNumber = (value) => typeof value === "number" || JSON.isRawJSON(value);

/**
 * @param {Json | undefined} value
 * @returns {value is Row}
 */
export const isObject = (value) => typeof value === "object" && !!value && !Array.isArray(value) && !isNumber(value);

/** @param {Json} value */
export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @param {unknown} value */
export const pretty = (value) => JSON.stringify(value, null, 2);

/**
 * The places in which two documents differ, such as `.address.lines[0]`. Values of two kinds differ as a whole.
 * @param {Json | undefined} before
 * @param {Json | undefined} after
 * @returns {Generator<{path: string, before?: Json, after?: Json}>}
 */
export function* differences(before, after, path = "") {
  if (isObject(before) && isObject(after)) {
    const member = (/** @type {Row} */ row, /** @type {string} */ name) =>
      Object.hasOwn(row, name) ? row[name] : undefined;
    for (const name of Object.keys({ ...before, ...after })) {
      yield* differences(member(before, name), member(after, name), `${path}.${name}`);
    }
  } else if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    for (const [index, element] of before.entries()) yield* differences(element, after[index], `${path}[${index}]`);
  } else if (JSON.stringify(before) !== JSON.stringify(after)) {
    yield { path, before, after };
  }
}
