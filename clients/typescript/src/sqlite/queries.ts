import type { Row } from "../model.js";
import { quoted, type Database } from "./database.js";
import { cached, type SqlValue } from "./driver.js";

export type SqlParameter = string | number | bigint | boolean | null;

export interface SqlResult {
  rows: Row[];
  error?: Error;
  /** The error may go away by itself: the device has yet to learn the tables' columns. */
  awaitsDescription?: boolean;
  /** False once running the query again could give something else. */
  isCurrent(): boolean;
}

const SELECT = /^(?:\s|--.*\n|\/\*[^]*?\*\/)*(?:select|with|values)\b/i;
const QUERY_PLAN = /^explain query plan\s/i;

/** The app's queries. */
export class Queries {
  private readonly plans = cached((): { tables?: string[] } => ({}));

  constructor(private readonly database: Database) {}

  /** The rows, and the names of the tables that they were read from. */
  async run(sql: string, parameters: readonly SqlParameter[]): Promise<{ rows: Row[]; tables: string[] }> {
    const values = parameters.map(bindable);
    const tables = (this.plans(sql).tables ??= await this.tablesReadBy(sql, values));
    const rows = await this.database.run(sql, values);
    const rounded = rows.some(hasLargeNumber);
    return { rows: rounded ? await this.database.run(withExactIntegers(sql, rows[0] ?? {}), values) : rows, tables };
  }

  /** Asks SQLite's own program for the query, since a name in its text may as well be a column's or an alias. */
  private async tablesReadBy(sql: string, values: SqlValue[]): Promise<string[]> {
    if (QUERY_PLAN.test(sql)) return [];
    const explain = () => this.database.run<{ opcode: string; p2: number; p3: number }>(`explain ${sql}`, values);
    const program = SELECT.test(sql) ? await explain() : undefined;
    if (!program || program.some(({ opcode, p2 }) => opcode === "Transaction" && p2 !== 0)) {
      throw new TypeError("A query must be a select. Write with insert, update, delete or transact, so that it syncs.");
    }
    const pages = program.flatMap(({ opcode, p2, p3 }) =>
      /^(OpenRead|ReopenIdx)$/.test(opcode) && p3 === 0 ? [p2] : [],
    );
    const tables = await this.database.run<{ name: string }>(
      `select distinct tbl_name as name from sqlite_master where rootpage in (${pages.join()})`,
    );
    return tables.map(({ name }) => name);
  }
}

function bindable(value: SqlParameter): SqlValue {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "boolean") return Number(value);
  if (typeof value === "string" || typeof value === "number" || (value as unknown) === null) return value;
  throw new TypeError("A query's parameter must be a string, a number, a bigint, a boolean or null.");
}

function hasLargeNumber(row: Row): boolean {
  for (const name in row) {
    const value = row[name];
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
  }
  return false;
}

/** Drivers give an integer as a double. So a query that had a large one is run again, with those as text. */
function withExactIntegers(sql: string, sample: Row): string {
  const limit = Number.MAX_SAFE_INTEGER;
  const columns = Object.keys(sample).map((name) => {
    const value = `result.${quoted(name)}`;
    const large = `typeof(${value}) = 'integer' and ${value} not between -${limit} and ${limit}`;
    return `iif(${large}, cast(${value} as text), ${value}) as ${quoted(name)}`;
  });
  return `select ${columns.join(", ")} from (${sql.replace(/;\s*$/, "")}\n) result`;
}
