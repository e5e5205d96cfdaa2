/** @import { Query } from "./route.js" */
/** @import { Problem, Reads } from "./types.js" */
import { explain } from "./advice.js";
import { parseExact } from "./json.js";
import { search } from "./route.js";
import { endSession, session } from "./session.js";
import { FROM_CONSOLE, renewAtProvider } from "./sign-on.js";

/** @typedef {{query?: Query, body?: unknown, accept?: string, signal?: AbortSignal, key?: string}} Options */

export class ApiError extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(explain(problem));
    this.problem = problem;
  }
}

/**
 * Calls the API and returns a successful response. The URL is relative, so that a proxy may add a prefix.
 * @param {string} method
 * @param {string} path after `/v1/`
 * @param {Options} [options]
 */
export async function request(method, path, { query = {}, body, accept = "application/json", signal, key } = {}) {
  const bearer = key ?? session()?.key;
  const send = () =>
    fetch(`v1/${path}${search(query)}`, {
      method,
      signal,
      cache: "no-store",
      headers: {
        ...(bearer ? { Authorization: `Bearer ${bearer}` } : FROM_CONSOLE),
        Accept: accept,
        "Content-Type": "application/json",
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
  const response = await send()
    .then(async (first) => (first.status === 401 && !bearer && (await renewAtProvider()) ? send() : first))
    .catch((error) => {
      signal?.throwIfAborted();
      throw unavailable(`The service did not answer (${error.message}).`);
    });
  if (response.ok) return response;
  if (response.status === 401 && !key) {
    endSession(bearer ? "The key that you signed in with is no longer valid." : "Your session has ended.");
  }
  if (!response.headers.get("Content-Type")?.includes("problem+json")) {
    throw unavailable(`The answer was HTTP ${response.status}, probably from a proxy.`);
  }
  throw new ApiError(/** @type {Problem} */ (parseExact(await response.text())));
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 */
export async function call(method, path, options) {
  const text = await (await request(method, path, options)).text();
  return text ? parseExact(text) : undefined;
}

/**
 * @template {keyof Reads} Path
 * @param {Path} path
 * @param {Query} query
 * @param {AbortSignal} [signal]
 */
export async function get(path, query, signal) {
  return /** @type {Reads[Path]} */ (await call("GET", path, { query, signal }));
}

/**
 * The tables that have history, for a picker. A stopped or dropped one can still be read.
 * @param {AbortSignal} signal
 */
export const tablesWithHistory = async (signal) => (await get("tables", { history: true }, signal)).items;

/**
 * The lines of a streamed response, as they arrive.
 * @param {Response} response
 */
export async function* lines(response) {
  const reader = /** @type {NonNullable<Response["body"]>} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let partial = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const parts = chunk.value.split("\n");
    parts[0] = partial + parts[0];
    partial = parts.pop() ?? "";
    yield* parts;
  }
}

/** @param {unknown} error */
export const isBeyondHistory = (error) => error instanceof ApiError && error.problem.status === 410;

/** @param {string} cause */
function unavailable(cause) {
  const detail = `${cause} Check that Tidemark is running, then try again.`;
  return new ApiError({ title: "Tidemark cannot be reached", status: 503, code: "unavailable", detail });
}
