export interface Connection {
  /** The service's address, such as `https://sync.example.com`. */
  url: string;
  /** The name of the Tidemark collection. */
  collection: string;
  /** Gives the user's current JWT. Called for every request. */
  jwt: () => string | Promise<string>;
  /** Gives the values for the collection's subsets. Called for every pull. */
  params?: () => Record<string, unknown>;
  fetch?: typeof fetch;
}

export interface Problem {
  status: number;
  code: string;
  detail: string;
}

/** An answer of the service that is not a success. */
export class TidemarkError extends Error {
  override readonly name = "TidemarkError";

  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export function paramsOf(connection: Connection): string {
  return JSON.stringify(connection.params?.() ?? {});
}

/** A GET, or with a body a POST. The path's parts are escaped here. */
export async function call(
  connection: Connection,
  path: string[],
  query: [name: string, value: string][],
  body?: unknown,
): Promise<Response> {
  const address = [connection.url.replace(/\/+$/, ""), "v1", ...path.map(encodeURIComponent)].join("/");
  const parameters = query.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
  const response = await (connection.fetch ?? fetch)(`${address}?${parameters}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${await connection.jwt()}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (response.ok) return response;
  // A proxy in between answers in its own way.
  const fromService = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  throw new TidemarkError(
    fromService
      ? ((await response.json()) as Problem)
      : { status: response.status, code: "unavailable", detail: `The server answered ${response.status}.` },
  );
}
