import { build } from "esbuild";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** All the backend that the app has: one table and one collection. */
export async function setUp(service) {
  await service.sql(`
    create schema example;
    create table example.todos (
      id uuid primary key, owner text not null, title text not null, done boolean not null, created_at timestamptz not null);
    create index on example.todos (owner)`);
  await service.share("example", [
    { table: "example.todos", where: { owner: { claim: "sub" } }, write: ["insert", "update", "delete"] },
  ]);
}

/** Serves the app on loopback. `/token` stands in for a sign-in service, and believes any name. */
export async function serve(service, entry = here("app.jsx")) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    format: "esm",
    jsx: "automatic",
    define: { "import.meta.TIDEMARK_URL": JSON.stringify(service.url) },
  });
  const files = new Map([
    ["/", ["text/html", await readFile(here("index.html"))]],
    ["/bundle.js", ["text/javascript", outputFiles[0].text]],
    ["/worker.js", ["text/javascript", await readFile(here("worker.js"))]],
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
