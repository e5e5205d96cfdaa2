// Opens a loaded store in a process of its own, and prints what that took.
import { betterSqlite3Driver } from "@tidemark/client/better-sqlite3";
import { open, timed } from "./measure.js";

const [server, directory] = JSON.parse(process.argv[2]);
const opening = await timed(async () => {
  globalThis.store = await open(server, betterSqlite3Driver(directory));
  await globalThis.store.query("select * from bench where id = 1");
});
globalThis.gc();
const { heapUsed, rss } = process.memoryUsage();
console.log(JSON.stringify({ opening, "heap at rest, MB": heapUsed / 2 ** 20, "process at rest, MB": rss / 2 ** 20 }));
