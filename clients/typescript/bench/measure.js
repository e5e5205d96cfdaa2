// Runs both in Node and in the browser. `bare` is SQLite without the store: `run(sql, parameters)` and `insert(rows)`.
import { openStore, sqliteStorage } from "@tidemark/client";

const TABLE = "public.bench";
const WATCHED = "select id, title, price from bench where id between 1 and 20";
const CHANGES = 500;
export const valuesOf = (row) => [
  row.id,
  row.owner,
  row.title,
  row.note,
  Number(row.done),
  row.priority,
  row.price,
  row.created_at,
];
export const median = (numbers) => numbers.toSorted((left, right) => left - right)[numbers.length >> 1];

export function open({ url, token }, driver, fetch) {
  const given = { url, token, fetch, collection: "bench", user: "ann", keys: { [TABLE]: ["id"] } };
  return openStore({ ...given, storage: sqliteStorage(driver), inMemory: [], live: false });
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Gives each page's bytes and its rows. */
async function* pagesOf({ url, token }) {
  for (let page = { hasMore: true }; page.hasMore;) {
    const query = new URLSearchParams({ collection: "bench", limit: 5000, ...(page.next && { since: page.next }) });
    const response = await fetch(`${url}/v1/sync?${query}`, { headers: { Authorization: `Bearer ${token}` } });
    const bytes = await response.arrayBuffer();
    page = JSON.parse(new TextDecoder().decode(bytes));
    yield { bytes, rows: page.items.flatMap(({ row }) => row ?? []) };
  }
}

export async function record(server) {
  const pages = [];
  for await (const { bytes } of pagesOf(server)) pages.push(bytes);
  return pages;
}

async function emptyTable(bare) {
  for (const setting of ["journal_mode = wal", "synchronous = full"]) await bare.run(`pragma ${setting}`, []);
  const types = "owner text, title text, note text, done int, priority int, price text, created_at text";
  await bare.run(`create table bench (id integer primary key, ${types})`, []);
}

async function expectRows(run, expected) {
  const [{ count }] = await run("select count(*) count from bench", []);
  if (count !== expected) throw new Error(`Got ${count} rows of ${expected}.`);
}

/** Milliseconds to load from the service, by hand and through the store. */
export async function overNetwork(server, bare, driver) {
  await emptyTable(bare);
  const byHand = await timed(async () => {
    for await (const { rows } of pagesOf(server)) await bare.insert(rows);
  });
  const store = await open(server, driver);
  const byStore = await timed(() => store.sync());
  await expectRows((sql) => store.query(sql), server.rows);
  await store.close();
  return { "load from the service, by hand": byHand, "load from the service, store": byStore };
}

/** Milliseconds for each kind of work, with the service's answers played back so that only the device's part counts. */
export async function onDevice(server, pages, bare, driver) {
  await emptyTable(bare);
  let [parsing, inserting] = [0, 0];
  let sample;
  for (const bytes of pages) {
    let rows;
    parsing += await timed(
      () => (rows = JSON.parse(new TextDecoder().decode(bytes)).items.flatMap(({ row }) => row ?? [])),
    );
    inserting += await timed(() => bare.insert(rows));
    sample ??= rows[0];
  }
  await expectRows(bare.run, server.rows);

  const answers = [...pages];
  let answeredAt;
  const store = await open(server, driver, async (request) => {
    if (!request.url.includes("/v1/sync")) return fetch(request);
    const response = new Response(answers.shift());
    const text = await response.text();
    answeredAt = performance.now();
    return Object.assign(response, { text: async () => text });
  });
  const loading = await timed(() => store.sync());
  await expectRows((sql) => store.query(sql), server.rows);

  let onResult;
  store.watch(WATCHED, [], ([{ title }]) => onResult?.(title));
  await store.query("select 1");
  const shownAt = (wanted) =>
    new Promise((resolve) => (onResult = (title) => title === wanted && resolve(performance.now())));
  const onBare = (sql, parameters) =>
    timed(async () => {
      await bare.run(sql, parameters);
      await bare.run(WATCHED, []);
    });
  const times = {
    "pulled change, bare": [],
    "pulled change, store": [],
    "local write, bare": [],
    "local write, store": [],
  };
  for (let count = 0; count < CHANGES; count++) {
    const row = { ...sample, title: `Pulled ${count}` };
    const items = [{ table: TABLE, op: "upsert", key: { id: 1 }, row }];
    answers.push(JSON.stringify({ items, next: `token ${count}`, hasMore: false, version: 1e9 + count }));
    times["pulled change, bare"].push(
      await onBare("insert or replace into bench values (?, ?, ?, ?, ?, ?, ?, ?)", valuesOf(row)),
    );
    const [end] = await Promise.all([shownAt(row.title), store.pull()]);
    times["pulled change, store"].push(end - answeredAt);
  }
  for (let count = 0; count < CHANGES; count++) {
    const title = `Written ${count}`;
    times["local write, bare"].push(await onBare("update bench set title = ? where id = 1", [title]));
    const start = performance.now();
    const [end] = await Promise.all([shownAt(title), store.update(TABLE, { id: 1 }, { title })]);
    times["local write, store"].push(end - start);
  }
  await store.close();

  return {
    "load, inserting alone": inserting,
    "load, parsing and inserting": parsing + inserting,
    "load, store": loading,
    ...Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])),
  };
}
