import createClient, { type Client } from "openapi-fetch";
import type { components, paths } from "./generated/api.js";

export type Schemas = components["schemas"];
export type Problem = Schemas["Problem"];
export type Api = Client<paths, "application/json">;

export interface ApiOptions {
  /** Where Tidemark is, such as `https://sync.example.com`. */
  url: string;
  /** An API key or a JWT, or a function that gets one. It is asked again, with `refresh` set, after a 401. */
  token: string | ((request: { refresh: boolean }) => string | Promise<string>);
  fetch?: (request: Request) => Promise<Response>;
}

/** For a transaction that the store fails by itself. */
export function conflictProblem(detail: string): Problem {
  return { type: "urn:tidemark:problem:conflict", title: "Conflict", status: 409, code: "conflict", detail };
}

/** An answer that is not a success. `problem` is absent when something other than Tidemark, such as a proxy, gave it. */
export class TidemarkError extends Error {
  override readonly name = "TidemarkError";

  constructor(
    readonly status: number,
    readonly problem: Problem | undefined,
    readonly retryAfterSeconds: number,
  ) {
    super(problem ? `${problem.code}: ${problem.detail}` : `The server answered ${status}.`);
  }
}

/** Every operation of the API, typed. A call that fails throws a {@link TidemarkError}. */
export function createApi({ url, token, fetch: send = (request) => fetch(request) }: ApiOptions): Api {
  async function authorize(request: Request, refresh: boolean): Promise<Response> {
    request.headers.set("Authorization", `Bearer ${typeof token === "string" ? token : await token({ refresh })}`);
    return send(request);
  }

  return createClient<paths, "application/json">({
    baseUrl: url,
    async fetch(request) {
      // Only a body is used up by sending. Node lets go of a clone's abort signal, which a long poll needs.
      const spare = request.method === "GET" ? request : request.clone();
      let response = await authorize(request, false);
      if (response.status === 401 && typeof token !== "string") {
        await response.text();
        response = await authorize(spare, true);
      }
      if (!response.ok) throw await errorOf(response);
      return response;
    },
  });
}

/** The body of an answer that must have one. */
export function bodyOf<Body>({ data }: { data?: Body }): Body {
  if (data === undefined) throw new Error("The answer was empty. Check that the URL is Tidemark's.");
  return data;
}

async function errorOf(response: Response): Promise<TidemarkError> {
  const text = await response.text();
  const isProblem = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  const retryAfter = Number(response.headers.get("Retry-After")) || 0;
  return new TidemarkError(response.status, isProblem ? (JSON.parse(text) as Problem) : undefined, retryAfter);
}
