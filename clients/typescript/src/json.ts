import Big from "big.js";
import { nanoid } from "nanoid/non-secure";

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** A number inside a JSON document that a JavaScript number would round. It is stored and pushed digit for digit. */
export class ExactNumber {
  constructor(readonly text: string) {
    if (!NUMBER.test(text)) throw new TypeError(`"${text}" is not a JSON number.`);
  }

  valueOf(): number {
    return Number(this.text);
  }

  toString(): string {
    return this.text;
  }

  toJSON(): string {
    return this.text;
  }
}

/** Hermes and Node 20 give JSON's callbacks no source text, so such a number passes through as a string with this mark. */
const MARK = `number-${nanoid()}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");
/** Finds the numbers that are long, end in a zero or have an exponent. It may also match inside a string. */
const SUSPECT = /[:,[](-?(?:[\d.]{16}|\d+\.\d*0|0\.0{6}|\d[\d.]*[eE])[\d.eE+-]*)(?=[,\]}])/g;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** How an object's numbers were written, where JavaScript would write the same value otherwise, as 12.5 for 12.50. */
const spellings = new WeakMap<object, Map<string, string>>();

/** `JSON.parse` for an object or array without whitespace, losing no digit. */
export function parseJson(text: string): unknown {
  if (!hasUnusualNumber(text)) return JSON.parse(text);
  const marked = text.replace(TOKEN, (token) => (token[0] === '"' || isUsual(token) ? token : `"${MARK}${token}"`));
  return JSON.parse(marked, function (this: object, name, value: unknown) {
    if (typeof value !== "string" || !value.startsWith(MARK)) return value;
    const digits = value.slice(MARK.length);
    const number = Number(digits);
    if (!Number.isFinite(number) || !new Big(digits).eq(number)) return new ExactNumber(digits);
    spellings.set(this, (spellings.get(this) ?? new Map<string, string>()).set(name, digits));
    return number;
  });
}

/** `JSON.stringify` in the forms that the server takes. Left to JSON, NaN would become null and a bigint would throw. */
export function jsonText(value: unknown): string {
  const text = JSON.stringify(value, function (this: Record<string, unknown>, name, member: unknown) {
    if (typeof member === "string") return this[name] instanceof ExactNumber ? MARK + member : member;
    if (typeof member === "bigint") return String(member);
    if (typeof member !== "number") return member;
    if (!Number.isFinite(member)) return String(member);
    const digits = spellings.get(this)?.get(name);
    return digits && Number(digits) === member ? MARK + digits : member;
  });
  return text.replace(MARKED, "$1");
}

function hasUnusualNumber(text: string): boolean {
  for (const [, digits = ""] of text.matchAll(SUSPECT)) if (!isUsual(digits)) return true;
  return false;
}

function isUsual(digits: string): boolean {
  return String(Number(digits)) === digits;
}
