// Runs SQLite for `opfsDriver`, on the "opfs-sahpool" file system, which needs no cross-origin isolation headers.
import loadSqlite, { type Database, type PreparedStatement, type SAHPoolUtil } from "@sqlite.org/sqlite-wasm";
import type { Row } from "../model.js";
import { serial } from "../serial.js";
import { cached, type SqlValue } from "../sqlite/driver.js";
import type { WorkerAnswer, WorkerRequest } from "./opfs.js";

/** A tab that dies lets go of its lock a moment before it lets go of its files. */
const OPEN_ATTEMPTS = 100;
const OPEN_PAUSE_MS = 50;

const loading = loadSqlite();
const inTurn = serial();
let pool: SAHPoolUtil | undefined;
let opened: { database: Database; prepared: (sql: string) => PreparedStatement } | undefined;

onmessage = ({ data }: MessageEvent<WorkerRequest>) => {
  void inTurn(async () => {
    try {
      if (data.type === "open") await open(data.file);
      if (data.type === "close") close();
      postMessage({ rows: data.type === "run" ? run(data.sql, data.parameters) : [] } satisfies WorkerAnswer);
    } catch (error) {
      postMessage({ error: String(error) } satisfies WorkerAnswer);
    }
  });
};

async function open(directory: string): Promise<void> {
  const sqlite = await loading;
  // Without `preserveOnInitFailure`, SQLite deletes the files when it fails to open them.
  const options = { directory, initialCapacity: 3, preserveOnInitFailure: true, forceReinitIfPreviouslyFailed: true };
  for (let attempt = 1; !pool || pool.isPaused(); attempt++) {
    try {
      pool = await (pool?.unpauseVfs() ?? sqlite.installOpfsSAHPoolVfs(options));
    } catch (error) {
      if (attempt === OPEN_ATTEMPTS || (error as Error).name !== "NoModificationAllowedError") throw error;
      await new Promise((resume) => setTimeout(resume, OPEN_PAUSE_MS));
    }
  }
  const database = new pool.OpfsSAHPoolDb("/replica");
  const prepared = cached(
    (sql) => database.prepare(sql),
    (statement) => statement.finalize(),
  );
  opened = { database, prepared };
}

function close(): void {
  opened?.database.close();
  opened = undefined;
  pool?.pauseVfs();
}

function run(sql: string, parameters: SqlValue[]): Row[] {
  if (!opened) throw new Error("The file is not open.");
  const statement = opened.prepared(sql);
  try {
    if (parameters.length > 0) statement.bind(parameters);
    const rows: Row[] = [];
    let names: string[] | undefined;
    while (statement.step()) {
      names ??= statement.getColumnNames();
      const values = statement.get([]).map((value) => (typeof value === "bigint" ? Number(value) : value));
      rows.push(Object.fromEntries(names.map((name, index) => [name, values[index]])));
    }
    return rows;
  } finally {
    statement.resetNoThrow(true);
  }
}
