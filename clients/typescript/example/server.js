import { build } from "esbuild";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { collection } from "./collection.js";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** All the backend that the app has: its tables, one function and one collection. */
export async function setUp(service) {
  await service.sql(await readFile(here("schema.sql"), "utf8"));
  for (const { table } of collection.tables) await service.admin("PUT", `/v1/tables/${table}`, {});
  await service.admin("PUT", "/v1/collections/field", collection);
}

/** Serves the app on loopback. `/token` stands in for a sign-in service, and believes any name. */
export async function serve(service, entry = here("app.jsx")) {
  async function bundle(entryPoint) {
    const { outputFiles } = await build({
      entryPoints: [entryPoint],
      bundle: true,
      write: false,
      format: "esm",
      jsx: "automatic",
      define: { "import.meta.TIDEMARK_URL": JSON.stringify(service.url) },
    });
    return ["text/javascript", outputFiles[0].text];
  }
  const wasm = new URL(import.meta.resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm"));
  const files = new Map([
    ["/", ["text/html", await readFile(here("index.html"))]],
    ["/style.css", ["text/css", await readFile(here("style.css"))]],
    ["/bundle.js", await bundle(entry)],
    ["/sqlite-worker.js", await bundle(here("sqlite-worker.js"))],
    ["/sqlite3.wasm", ["application/wasm", await readFile(wasm)]],
    ["/service-worker.js", ["text/javascript", await readFile(here("service-worker.js"))]],
  ]);

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const found =
      pathname === "/token"
        ? ["text/plain", await service.jwt(searchParams.get("user") ?? "ann")]
        : files.get(pathname);
    response.writeHead(found ? 200 : 404, { "Content-Type": found?.[0] ?? "text/plain" }).end(found?.[1]);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}/` };
}
