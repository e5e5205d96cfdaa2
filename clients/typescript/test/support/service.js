import { SignJWT } from "jose";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import pg from "pg";

const JAR =
  process.env.TIDEMARK_JAR ?? fileURLToPath(new URL("../../../../target/quarkus-app/quarkus-run.jar", import.meta.url));

/** Starts the packaged service, with its embedded database in a temporary directory, on a free port. */
export async function startService() {
  const directory = await mkdtemp(join(tmpdir(), "tidemark-"));
  const adminKey = randomBytes(24).toString("hex");
  const jwtSecret = randomBytes(24).toString("hex");
  const child = spawn("java", ["-Xmx256m", "-jar", JAR], {
    stdio: ["ignore", "pipe", "inherit"],
    env: {
      PATH: process.env.PATH,
      QUARKUS_HTTP_PORT: "0",
      QUARKUS_SHUTDOWN_TIMEOUT: "1s",
      TIDEMARK_DATA_DIR: directory,
      TIDEMARK_ADMIN_KEY: adminKey,
      TIDEMARK_JWT_SECRET: jwtSecret,
      TIDEMARK_CORS_ORIGINS: "*",
    },
  });
  const exited = once(child, "exit");
  async function stop() {
    child.kill();
    await exited;
    await rm(directory, { recursive: true, force: true });
  }

  let output = "";
  const ready = new Promise((resolve) => {
    createInterface(child.stdout).on("line", (line) => {
      output += `${line}\n`;
      if (/\b(WARN|ERROR)\b|^\s+at |^Caused by/.test(line)) console.error(line);
      if (/^\s+Database\s/.test(line)) resolve(true);
    });
  });
  if (!(await Promise.race([ready, exited.then(() => false)]))) {
    await stop();
    throw new Error(`The service did not start. Has ./mvnw package been run?\n${output}`);
  }
  const url = /Console\s+(\S+)\//.exec(output)[1];
  const databaseUrl = /^\s+Database\s+(\S+)/m.exec(output)[1];
  return { address: { url, databaseUrl, adminKey, jwtSecret }, stop };
}

/** Waits out a 503, which the service answers once for each of its connections that a backup or a restore has ended. */
export async function patientFetch(...given) {
  const request = new Request(...given);
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(request.clone());
    if (response.status !== 503 || attempt === 100) return response;
    await response.text();
    await setTimeout(100);
  }
}

/** What a test does on the server's side: SQL, admin calls and signing users in. */
export function connect(address = JSON.parse(process.env.TIDEMARK_TEST_SERVICE)) {
  const pool = new pg.Pool({ connectionString: address.databaseUrl, allowExitOnIdle: true });
  // A restore ends idle connections, and the pool replaces them.
  pool.on("error", () => undefined);

  async function admin(method, path, body) {
    const response = await patientFetch(address.url + path, {
      method,
      headers: { Authorization: `Bearer ${address.adminKey}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  return {
    ...address,
    admin,
    sql: async (text, values) => (await pool.query(text, values)).rows,
    jwt: (user, expires = "1h") =>
      new SignJWT()
        .setProtectedHeader({ alg: "HS256" })
        .setSubject(user)
        .setExpirationTime(expires)
        .sign(Buffer.from(address.jwtSecret)),
    /** Tracks the rules' tables and saves the collection. */
    async share(collection, tables) {
      for (const { table } of tables) await admin("PUT", `/v1/tables/${encodeURIComponent(table)}`, {});
      await admin("PUT", `/v1/collections/${collection}`, { tables });
    },
    close: () => pool.end(),
  };
}
