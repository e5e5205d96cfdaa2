import { parseJson } from "../json.js";

const MESSAGES = {
  full: "The device's storage is full. What was saved before is kept.",
  io: "The device's storage failed, perhaps because it is full. What was saved before is kept.",
  damaged: "The store on this device is damaged. It has been left as it is, since it may hold unpushed writes.",
  newer: "The store on this device was written by a newer version of the library. Update the app.",
};

/** A fault of the device's storage. The store never answers one by starting afresh, which would drop its queue. */
export class StorageError extends Error {
  override readonly name = "StorageError";
  /** For a damaged SQLite file: deletes it, with any unpushed writes, so that `openStore` can start again. */
  discard?: () => Promise<void>;

  constructor(
    readonly code: keyof typeof MESSAGES,
    cause?: unknown,
  ) {
    super(MESSAGES[code] + (cause instanceof Error ? ` (${cause.message})` : ""), { cause });
  }
}

/** SQLite's drivers agree on nothing in an error but SQLite's own message. */
const SIGNS = [
  ["full", /database or disk is full|QuotaExceededError/],
  ["io", /disk I\/O error/],
  ["damaged", /disk image is malformed|malformed database schema|file is not a database/],
] as const;

/** The error as a {@link StorageError} if it is one of those faults, or else unchanged. */
export function explained(error: unknown): unknown {
  if (error instanceof StorageError) return error;
  const code = SIGNS.find(([, sign]) => sign.test(String(error)))?.[0];
  return code ? new StorageError(code, error) : error;
}

/** Parses what the store itself wrote. Damage inside a text shows only here, since SQLite has no checksums. */
export function parseStored(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    throw new StorageError("damaged", error);
  }
}
