// Usage: npm run bench [-- ROWS]
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serve } from "../example/server.js";
import { launchOnDisk } from "../test/support/browser.js";
import { connect, startService } from "../test/support/service.js";
import { measure } from "./measure.js";

const WARM_UPS = 2;
const RUNS = 5;
const rows = Number(process.argv[2] ?? 100_000);

async function medians(run) {
  const runs = [];
  for (let n = 0; n < WARM_UPS + RUNS; n++) runs.push(await run());
  const summary = (name) => {
    const sorted = runs
      .slice(WARM_UPS)
      .map((times) => Math.round(times[name]))
      .sort((left, right) => left - right);
    return `${sorted[RUNS >> 1]} (${sorted[0]} to ${sorted.at(-1)})`;
  };
  return Object.fromEntries(Object.keys(runs[0]).map((name) => [`${name}, ms`, summary(name)]));
}

const { address, stop } = await startService();
const service = connect(address);
const profile = await mkdtemp(join(tmpdir(), "tidemark-profile-"));
try {
  await service.sql(
    `create table bench as
     select n as id, 'ann' as owner, 'Item number ' || n as title, md5(n::text) as note, n % 2 = 0 as done,
            n % 5 as priority, (n / 100.0)::numeric(10, 2) as price, now() - n * interval '1 second' as created_at
       from generate_series(1, ${rows}) n;
     alter table bench add primary key (id); analyze bench`,
  );
  await service.share("bench", [{ table: "public.bench", where: { owner: { claim: "sub" } } }]);
  const given = { url: service.url, token: await service.jwt("ann"), rows };
  const node = await medians(() => measure({ ...given, storageName: "memory" }));

  const browser = await launchOnDisk(profile);
  try {
    const page = await browser.newPage();
    await page.goto((await serve(service, fileURLToPath(new URL("measure.js", import.meta.url)))).url);
    const chromium = await medians(() =>
      page.evaluate((given) => globalThis.measure(given), { ...given, storageName: "IndexedDB" }),
    );
    console.table({ "Node, memory": node, "Chromium, IndexedDB": chromium });
  } finally {
    await browser.close();
  }
} finally {
  await service.close();
  await stop();
  await rm(profile, { recursive: true });
}
