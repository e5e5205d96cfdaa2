import { gcmsiv } from "@noble/ciphers/aes.js";
import type { Answer, Kept, Queued } from "../events.js";
import { jsonText, parseJson } from "../json.js";

export const KEEP_MS = 30 * 24 * 3600 * 1000;

export function isRecent({ at }: Kept): boolean {
  return Date.now() - at < KEEP_MS;
}

/**
 * A transaction may hold values of rows that the user loses later. Deleting it then could lose a write to a restore, so
 * it is encrypted with a key that only the server keeps.
 */
export function seal({ id, mutations, renames }: Queued, answer: Answer, keepKey: string): Kept {
  const rows = answer.rows.map((stored) => ({ ...stored, row: undefined }));
  const text = jsonText({ id, mutations, renames, applied: { version: answer.version, rows } } satisfies Queued);
  // Not every Hermes has a TextDecoder, and ASCII needs none.
  const ascii = text.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return { id, at: Date.now(), sealed: btoa(charsOf(cipher(id, keepKey).encrypt(bytesOf(ascii)))) };
}

/** Undefined if the key is another, as when the database was replaced by a new installation. */
export function unseal({ id, sealed }: Kept, keepKey: string): Queued | undefined {
  try {
    return parseJson(charsOf(cipher(id, keepKey).decrypt(bytesOf(atob(sealed))))) as Queued;
  } catch {
    return undefined;
  }
}

/** Hermes has no secure random numbers for a nonce. The id serves, since GCM-SIV stays safe if one is repeated. */
function cipher(id: string, keepKey: string) {
  return gcmsiv(bytesOf(atob(keepKey)), bytesOf(id.padEnd(12).slice(0, 12)));
}

function bytesOf(chars: string): Uint8Array {
  return new Uint8Array(chars.length).map((_, index) => chars.charCodeAt(index));
}

function charsOf(bytes: Uint8Array): string {
  let chars = "";
  for (let start = 0; start < bytes.length; start += 8192) {
    chars += String.fromCharCode(...bytes.subarray(start, start + 8192));
  }
  return chars;
}
