import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { promisify } from "node:util";
import { runExample, server } from "./support.js";

const GUIDE = "offline-sync-guide.md";

async function block(language, marker) {
  const text = await readFile(new URL(`../../../docs/${GUIDE}`, import.meta.url), "utf8");
  const blocks = text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"));
  return [...blocks].find(([, code]) => code.includes(marker))[1];
}

test("the guide's app loads, pushes its queue and moves its window", async () => {
  await server.sql(await block("sql", "create table"));
  const setUp = (await block("sh", "/v1/collections")).replaceAll("localhost:8080", server.url);
  await promisify(execFile)("bash", ["-c", setUp], { env: { ...process.env, TIDEMARK_ADMIN_KEY: server.adminKey } });
  const headers = { authorization: `Bearer ${await server.jwt("ann")}`, "content-type": "application/json" };
  const call = (path, request) => fetch(new URL(path, server.url), { headers, ...request });
  const pull = await runExample(GUIDE, "function pull", "app", { call }, "pull");

  const rows = new Map();
  let token;
  const arrived = new Error("arrived");
  const store = {
    token: () => token,
    transaction: (work) =>
      work({
        put: (table, key, row) => rows.set(`${table} ${key.id}`, row),
        remove: (table, key) => rows.delete(`${table} ${key.id}`),
        setToken: (next) => (token = next),
      }),
    reached: () => Promise.reject(arrived),
  };
  async function titles(params) {
    await assert.rejects(
      pull(store, () => params),
      arrived,
    );
    return [...rows.values()].flatMap((row) => row.title ?? []).sort();
  }

  assert.deepEqual(await titles({ from: "2000-01-01" }), ["Leak"]);
  assert.equal("price" in rows.get("public.work_orders 1"), false);

  const body = (await block("json", "POST /v1/push")).replace("POST /v1/push", "");
  const { results } = await (await call("/v1/push", { method: "POST", body })).json();
  assert.deepEqual(
    results.map((result) => result.status),
    ["applied", "applied", "applied"],
  );
  assert.deepEqual(await titles({ from: "2000-01-01" }), ["Boiler", "Drain"]);
  assert.deepEqual([rows.get("public.parts 1").stock, rows.get("public.work_orders 2").status], [9, "closed"]);

  assert.deepEqual(await titles({ from: "2999-01-01" }), []);
  assert.deepEqual(await titles({ from: "2999-01-01", open: [2] }), ["Boiler", "Drain"]);
});
