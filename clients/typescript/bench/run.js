// Usage: npm run bench [-- node:ROWS:RUNS chromium:ROWS:RUNS ...]
import { betterSqlite3Driver } from "@tidemark/client/better-sqlite3";
import Sqlite from "better-sqlite3";
import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serve } from "../example/server.js";
import { launchOnDisk } from "../test/support/browser.js";
import { connect, startService } from "../test/support/service.js";
import { median, onDevice, overNetwork, record, valuesOf } from "./measure.js";

const plan = process.argv.length > 2 ? process.argv.slice(2) : ["node:100000:5", "node:1000000:3", "chromium:100000:3"];
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

async function inDirectory(work) {
  const directory = await mkdtemp(join(tmpdir(), "tidemark-bench-"));
  try {
    return await work(directory);
  } finally {
    await rm(directory, { recursive: true });
  }
}

/** One prepared statement, and a transaction for each page. */
function onFiles(work) {
  return inDirectory(async (directory) => {
    const database = new Sqlite(join(directory, "bare.sqlite"));
    const statements = {};
    function run(sql, parameters) {
      const statement = (statements[sql] ??= database.prepare(sql));
      return statement.reader ? statement.all(...parameters) : statement.run(...parameters);
    }
    const insert = database.transaction((rows) => {
      const statement = database.prepare("insert into bench values (?, ?, ?, ?, ?, ?, ?, ?)");
      for (const row of rows) statement.run(...valuesOf(row));
    });
    return work({ run, insert }, betterSqlite3Driver(directory), directory).finally(() => database.close());
  });
}

const PLACES = {
  async node(server, repeat) {
    const pages = await record(server);
    return repeat(async () => ({
      ...(await onFiles((bare, driver) => overNetwork(server, bare, driver))),
      ...(await onFiles(async (bare, driver, directory) => ({
        ...(await onDevice(server, pages, bare, driver)),
        ...JSON.parse(
          execFileSync(process.execPath, ["--expose-gc", here("at-rest.js"), JSON.stringify([server, directory])]),
        ),
      }))),
    }));
  },
  chromium: (server, repeat) =>
    inDirectory(async (profile) => {
      const browser = await launchOnDisk(profile);
      try {
        const page = await browser.newPage();
        await page.goto((await serve(server, here("page.js"))).url);
        return await repeat(() => page.evaluate((given) => globalThis.measure(given), server));
      } finally {
        await browser.close();
      }
    }),
};

const { address, stop } = await startService();
const service = connect(address);
try {
  const most = Math.max(...plan.map((step) => Number(step.split(":")[1])));
  await service.sql(
    `create table bench as
     select n as id, 'ann' as owner, 'Item number ' || n as title, md5(n::text) as note, n % 2 = 0 as done,
            n % 5 as priority, (n / 100.0)::numeric(10, 2) as price, now() - n * interval '1 second' as created_at
       from generate_series(1, ${most}) n;
     alter table bench add primary key (id); analyze bench`,
  );
  for (const [place, rows, count] of plan.map((step) => step.split(":"))) {
    await service.share("bench", [
      { table: "public.bench", where: { owner: { claim: "sub" }, id: { lte: Number(rows) } } },
    ]);
    const server = { url: service.url, token: await service.jwt("ann"), rows: Number(rows) };
    const runs = await PLACES[place](server, async (measure) => {
      const all = [];
      while (all.length < count) {
        all.push(await measure());
        console.error(JSON.stringify(all.at(-1)));
      }
      return all;
    });
    const summary = (name) => {
      const all = runs.map((run) => Number(run[name].toPrecision(3)));
      return [name, { median: median(all), least: Math.min(...all), most: Math.max(...all) }];
    };
    console.log(`${place}, ${rows} rows, ${count} runs, in milliseconds`);
    console.table(Object.fromEntries(Object.keys(runs[0]).map(summary)));
  }
} finally {
  await service.close();
  await stop();
}
