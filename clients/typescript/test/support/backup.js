import pg from "pg";

/** Copies the service's database, and puts the copy in its place, as clients/conformance/README.md describes. */
export function backups(service) {
  const name = new URL(service.databaseUrl).pathname.slice(1);

  async function runIn(database, ...statements) {
    const client = new pg.Client({ connectionString: new URL(database, service.databaseUrl).href });
    await client.connect();
    try {
      for (const statement of statements) await client.query(statement);
    } finally {
      await client.end();
    }
  }

  const untilServed = () => service.admin("GET", "/v1/token");

  return {
    async backup() {
      await runIn(
        "template1",
        `alter database ${name} allow_connections false`,
        `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`,
        `create database backup template ${name}`,
        `alter database ${name} allow_connections true`,
      );
      await untilServed();
    },
    async restore() {
      await runIn("backup", "delete from tidemark.boot");
      await runIn("template1", `drop database ${name} with (force)`, `alter database backup rename to ${name}`);
      await untilServed();
    },
  };
}
