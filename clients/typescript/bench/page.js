import { opfsDriver } from "@tidemark/client";
import { onDevice, open, record, timed, valuesOf } from "./measure.js";

const ROWS_PER_STATEMENT = 125;
const driver = opfsDriver(() => new Worker("sqlite-worker.js", { type: "module" }));
let pages;

/** Bare SQLite is in a worker too, since only a worker may use the file system so. It gets many rows per message. */
globalThis.measure = async (server) => {
  pages ??= await record(server);
  const connection = await driver.open("bare");
  const run = (sql, parameters) => connection.tabs.withFile(() => connection.run(sql, parameters));
  async function insert(rows) {
    await run("begin", []);
    for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
      const some = rows.slice(start, start + ROWS_PER_STATEMENT);
      await run(`insert into bench values ${some.map(() => "(?, ?, ?, ?, ?, ?, ?, ?)")}`, some.flatMap(valuesOf));
    }
    await run("commit", []);
  }

  const times = await onDevice(server, pages, { run, insert }, driver);
  let store;
  const opening = await timed(async () =>
    (store = await open(server, driver)).query("select * from bench where id = 1"),
  );
  await Promise.all([store.close(), connection.close()]);
  for await (const name of (await navigator.storage.getDirectory()).keys()) await driver.remove(name);
  return { ...times, opening };
};
