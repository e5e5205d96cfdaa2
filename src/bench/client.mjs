// The TypeScript client, for the wide rows. Runs the command on each line of input, and answers with a number.
import { createInterface } from "node:readline";
import { memoryStorage, openStore } from "../../clients/typescript/dist/index.js";

const TABLE = "public.subject";
const key = JSON.parse(process.env.ROW_KEY);
let options;
let store;

const commands = {
  async load() {
    await store?.close();
    options = {
      url: process.env.SERVICE_URL,
      token: process.env.USER_TOKEN,
      collection: "everything",
      user: "ann",
      keys: { [TABLE]: Object.keys(key) },
      storage: memoryStorage(),
      live: false,
    };
    store = await openStore(options);
    await store.sync();
    return store.rows(TABLE).length;
  },
  async reopen() {
    await store.close();
    store = undefined;
    store = await openStore(options);
    return store.rows(TABLE).length;
  },
  async pull() {
    const before = store.get(TABLE, key).quantity;
    await store.sync();
    return store.get(TABLE, key).quantity - before;
  },
  async write() {
    await store.update(TABLE, key, { quantity: store.get(TABLE, key).quantity + 1 });
    await store.sync();
    const { pending, failures } = store.status();
    return pending + failures.length;
  },
};

for await (const command of createInterface({ input: process.stdin })) console.log(await commands[command]());
