// Follows docs/typescript-client.md as a user would, in an empty project, with the package from `npm pack`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { serve } from "../example/server.js";
import { launchBrowser } from "./support/browser.js";
import { connect } from "./support/service.js";

const service = connect();
const project = await mkdtemp(join(tmpdir(), "tidemark-app-"));
after(() => rm(project, { recursive: true }));

const env = { ...process.env, TIDEMARK_URL: service.url, TIDEMARK_ADMIN_KEY: service.adminKey };
async function run(script, changes = {}) {
  try {
    return (await promisify(execFile)("bash", ["-ec", script], { cwd: project, env: { ...env, ...changes } })).stdout;
  } catch (error) {
    throw new Error(error.message + error.stdout, { cause: error });
  }
}
const typeCheck = (file) =>
  run(
    `"${resolve("node_modules/.bin/tsc")}" --strict --noEmit --target es2022 --module nodenext --jsx react-jsx ${file}`,
  );

const manual = await readFile("../../docs/typescript-client.md", "utf8");
const guide = manual.slice(manual.indexOf("## Set up"), manual.indexOf("## Example app"));
const blocks = (language) =>
  [...guide.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code).join("\n");

await writeFile(join(project, "package.json"), '{"type": "module"}');
await run(
  `npm pack --ignore-scripts "${resolve(".")}" && npm install --prefer-offline --no-audit ./tidemark-client-*.tgz`,
);
await mkdir(join(project, "node_modules/@types"));
for (const name of ["react", "react-dom", "@types/react"]) {
  await symlink(resolve("node_modules", name), join(project, "node_modules", name));
}

test("the manual's examples type-check and run in a browser", async (t) => {
  await service.sql(blocks("sql"));
  await run(blocks("sh"));
  const given = `
    const tidemarkUrl = ${JSON.stringify(service.url)}, userId = "ann", auditorKey = ${JSON.stringify(service.adminKey)};
    const auth = { getToken: async (_: { forceRefresh: boolean }) => (await fetch("/token")).text() };`;
  await writeFile(join(project, "manual.tsx"), `${given}\n${blocks("tsx?")}\nexport { store, Todos };`);
  await typeCheck("manual.tsx");
  await writeFile(
    join(project, "page.jsx"),
    `import { createRoot } from "react-dom/client";
     import { Todos } from "./manual.tsx";
     createRoot(document.querySelector("main")).render(<Todos />);`,
  );

  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const logged = [];
  page.on("console", (message) => logged.push(message.text()));
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto((await serve(service, join(project, "page.jsx"))).url);

  await page.getByText("Buy bread").waitFor();
  assert.deepEqual(await service.sql("select owner, title, done from todos"), [
    { owner: "ann", title: "Buy bread", done: false },
  ]);
  assert.ok(logged.includes("delete public.todos ann"), logged.join("\n"));
});

test("row types fit the values that the server sends, and refuse others", async () => {
  await service.sql(`
    create schema "Odd Names";
    create type "Odd Names".place as (street text, number int);
    create domain "Odd Names".quantity as int;
    create table "Odd Names".kinds (
      id bigint, "a ""b""" text, ok boolean not null, amount "Odd Names".quantity, score float8, price numeric,
      due timestamptz, data jsonb, tags text[], place "Odd Names".place, hidden text, primary key (id, "a ""b"""));
    insert into "Odd Names".kinds values (1, 'x', true, 2, 'NaN', 1.5, now(), '{"a": [1]}', '{a,NULL}', ('High St', 4), 's')`);
  const table = '"Odd Names".kinds';
  const columns = ["id", 'a "b"', "ok", "amount", "score", "price", "due", "data", "tags", "place"];
  await service.share("kinds", [{ table, where: "all", columns }]);
  const { items } = await service.admin("GET", "/v1/sync?collection=kinds");

  await run('npx tidemark-types kinds --url "$TIDEMARK_URL" > kinds.ts');

  await writeFile(
    join(project, "use.ts"),
    `import type { Keys } from "@tidemark/client";
     import { keys, type Tables } from "./kinds.js";
     keys satisfies Keys<Tables>;
     const row: Tables[${JSON.stringify(table)}] = ${JSON.stringify(items.find(({ row }) => row).row)};
     // @ts-expect-error
     row.id = 1;
     // @ts-expect-error
     row.ok = null;
     // @ts-expect-error
     row.amount = "2";
     // @ts-expect-error
     row.hidden;`,
  );
  await typeCheck("use.ts");
});

test("tidemark-types says what is wrong", async () => {
  const command = 'node_modules/.bin/tidemark-types --url "$TIDEMARK_URL"';
  await assert.rejects(run(command), /Name one collection/);
  await assert.rejects(run(`${command} missing`), /not_found/);
  await assert.rejects(run(`${command} app`, { TIDEMARK_ADMIN_KEY: "" }), /Set TIDEMARK_ADMIN_KEY/);
});
