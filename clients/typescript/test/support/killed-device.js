// Writes and syncs until it is killed, just before the SQL statement with the given number.
import { openStore } from "@tidemark/client";
import { writeSync } from "node:fs";
import { newDisk } from "./files.js";

const { directory, table, killAt, ...options } = JSON.parse(process.argv[2]);
const disk = newDisk(directory);
let statements = 0;
disk.before = () => ++statements === killAt && process.kill(process.pid, "SIGKILL");

const store = await openStore({
  ...options,
  keys: { [table]: ["id"] },
  storage: disk.storage,
  inMemory: [],
  live: false,
});
for (let count = 0; ; count++) {
  await store.sync();
  const title = `${killAt}.${count}`;
  await store.transact((writer) => {
    writer.insert(table, { owner: "ann", title });
    writer.add(table, { id: 1 }, { count: 1 });
  });
  writeSync(1, `${title}\n`);
}
