// Gives the tests' scripts in a page the library, and a way to open a store on each storage.
import * as tidemark from "@tidemark/client";

const driver = tidemark.opfsDriver(() => new Worker("sqlite-worker.js", { type: "module" }));
const storages = {
  indexedDb: tidemark.indexedDbStorage(),
  opfs: tidemark.sqliteStorage(driver, { from: tidemark.indexedDbStorage() }),
  noWorker: tidemark.sqliteStorage(tidemark.opfsDriver(() => new Worker("missing.js"))),
};

globalThis.openOn = async (storage, options) =>
  (globalThis.store = await tidemark.openStore({ ...options, storage: storages[storage] }));
