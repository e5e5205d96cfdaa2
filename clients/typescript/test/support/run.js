// Runs the test files named as arguments, or all of them, against one service.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { startService } from "./service.js";

const named = process.argv.slice(2);
const all = (await readdir("test")).filter((name) => name.endsWith(".test.js")).map((name) => `test/${name}`);
const files = named.length > 0 ? named : all;
/** It replaces the database, so it runs after the others. */
const alone = (file) => file.endsWith("restore.test.js");

const { address, stop } = await startService();
try {
  const options = ["--test", "--test-concurrency=2", "--test-timeout=150000", "--test-reporter=spec"];
  for (const group of [files.filter((file) => !alone(file)), files.filter(alone)]) {
    if (group.length === 0) continue;
    const tests = spawn(process.execPath, [...options, ...group], {
      stdio: "inherit",
      env: { ...process.env, TIDEMARK_TEST_SERVICE: JSON.stringify(address) },
    });
    const [status] = await once(tests, "exit");
    if (status !== 0) process.exitCode = 1;
  }
} finally {
  await stop();
}
