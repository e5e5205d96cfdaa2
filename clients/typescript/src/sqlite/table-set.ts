import type { Item } from "../events.js";
import { same, type Row } from "../model.js";
import {
  converted,
  definitionOf,
  fromSql,
  guessedColumn,
  selectionOf,
  sqlNameOf,
  toSql,
  type Column,
  type Layout,
} from "./columns.js";
import { quoted, repeated, type Database } from "./database.js";
import type { SqlValue } from "./driver.js";

export type Layouts = Readonly<Record<string, Layout | undefined>>;

/** The SQLite tables for a collection's: those that the app sees, or those that a load is filling. */
export class TableSet {
  /** The tables written since the owner last cleared this. */
  readonly changed = new Set<string>();
  /** Replaced whenever it changes. */
  layouts: Layouts = {};
  /** The last pair that was found to agree. Every pull asks, and comparing all columns costs more than storing a row. */
  private agreeing: [Layouts, Layouts] | undefined;

  constructor(
    private readonly database: Database,
    private readonly prefix: string,
    private readonly described: () => Layouts,
  ) {}

  /** Applies one page. It has one item at most for each key, so only a `clear` or an `alter` fixes an order. */
  async apply(items: Item[]): Promise<void> {
    const batches = new Map<string, { key: Row; rows: Row[]; deleted: Row[] }>();
    const flush = async () => {
      for (const [table, { key, rows, deleted }] of batches) {
        await this.delete(table, deleted);
        if (rows.length > 0) await this.fit(table, Object.keys(key), rows);
        await this.put(table, rows);
      }
      batches.clear();
    };
    for (const item of items) {
      const { table, op, key, row } = item;
      if (key) {
        let batch = batches.get(table);
        if (!batch) batches.set(table, (batch = { key, rows: [], deleted: [] }));
        if (row) batch.rows.push(row);
        else batch.deleted.push(key);
      } else {
        await flush();
        await (op === "alter" ? this.alter(item) : this.clear(table));
      }
    }
    await flush();
  }

  /** Makes the table, or adds columns, so that it takes these rows. */
  async fit(table: string, key: readonly string[], rows: Row[]): Promise<void> {
    const described = this.described()[table]?.columns ?? [];
    const layout = this.layouts[table];
    const { columns = described } = layout ?? {};
    const added = unknownColumns(rows, columns).map(
      (name) =>
        described.find((column) => column.name === name) ??
        guessedColumn(
          name,
          rows.map((row) => row[name]),
        ),
    );
    if (!layout) await this.create(table, { key, columns: [...columns, ...added] });
    else if (!sameNames(layout.key, key)) await this.rebuild(table, key, [...columns.map(copied), ...added.map(empty)]);
    else await this.addColumns(table, added);
  }

  /** Leaves out values for which the table has no column. */
  async put(table: string, rows: Row[]): Promise<void> {
    const columns = this.layouts[table]?.columns;
    if (!columns || rows.length === 0) return;
    this.changed.add(table);
    const marks = `(${repeated("?", columns.length)})`;
    await this.database.runBatched(
      rows,
      columns.length,
      (count) => `insert or replace into ${this.nameOf(table)} (${namesOf(columns)}) values ${repeated(marks, count)}`,
      (row, parameters) => {
        for (const { name, kind } of columns) parameters.push(toSql(kind, row[name]));
      },
    );
  }

  async delete(table: string, keys: Row[]): Promise<void> {
    const layout = this.layouts[table];
    if (!layout || keys.length === 0) return;
    this.changed.add(table);
    await this.database.runBatched(
      keys,
      layout.key.length,
      (count) => `delete from ${this.nameOf(table)} where ${repeated(keyTest(layout), count, " or ")}`,
      (key, parameters) => parameters.push(...keyValues(layout, key)),
    );
  }

  /** The row with that key, or all rows. */
  async select(table: string, key?: Row): Promise<Row[]> {
    const layout = this.layouts[table];
    if (!layout) return [];
    const { columns } = layout;
    const selection = columns.map((column, index) => `${selectionOf(column)} as c${index}`).join(", ");
    const found = await this.database.run<Record<string, SqlValue>>(
      `select ${selection} from ${this.nameOf(table)}${key ? ` where ${keyTest(layout)}` : ""}`,
      key && keyValues(layout, key),
    );
    const sources = columns.map((column, index) => ({ ...column, alias: `c${index}` }));
    return found.map((row) =>
      Object.fromEntries(sources.map(({ name, kind, alias }) => [name, fromSql(kind, row[alias])])),
    );
  }

  /** The tables that lack something of their description, or are missing. */
  get outdated(): string[] {
    const description = this.described();
    if (this.agreeing?.[0] === description && this.agreeing[1] === this.layouts) return [];
    const tables = Object.entries(description).flatMap(([table, described]) => {
      const columns = this.layouts[table]?.columns;
      const settled = (name: string) => columns?.some((column) => column.name === name && !column.guessed);
      return described?.columns.every(({ name }) => settled(name)) ? [] : [table];
    });
    if (tables.length === 0) this.agreeing = [description, this.layouts];
    return tables;
  }

  /**
   * Adds what the description has, and takes nothing away. It may be ahead of the rows, so a column that it lacks is
   * left for the `alter` that renames or drops it.
   */
  async follow(table: string): Promise<void> {
    const [layout, described] = [this.layouts[table], this.described()[table]];
    if (!described) return;
    if (!layout) return this.create(table, described);
    const added = described.columns.filter(({ name }) => !layout.columns.some((column) => column.name === name));
    if (!layout.columns.some(({ guessed }) => guessed)) return this.addColumns(table, added);
    const retyped = layout.columns.map((column) => {
      const wanted = (column.guessed && described.columns.find(({ name }) => name === column.name)) || column;
      return { column: wanted, sql: converted(column, wanted.kind) };
    });
    await this.rebuild(table, layout.key, [...retyped, ...added.map(empty)]);
  }

  /** Takes the other set's tables in place of its own. */
  async replaceWith(other: TableSet): Promise<void> {
    for (const table of Object.keys(this.layouts)) await this.clear(table);
    for (const table of Object.keys(other.layouts)) {
      await this.drop(table);
      await this.database.run(`alter table ${other.nameOf(table)} rename to ${this.nameOf(table)}`);
      this.changed.add(table);
    }
    [this.layouts, other.layouts] = [{ ...this.layouts, ...other.layouts }, {}];
  }

  async dropAll(): Promise<void> {
    for (const table of Object.keys(this.layouts)) await this.drop(table);
  }

  /** Its columns may have changed, so it is made again. One that has left the collection stays for the app's queries. */
  private async clear(table: string): Promise<void> {
    if (this.described()[table] || !this.layouts[table]) return this.drop(table);
    await this.database.run(`delete from ${this.nameOf(table)}`);
    this.changed.add(table);
  }

  private async alter({ table, drop = [], rename = {}, set = {} }: Item): Promise<void> {
    const layout = this.layouts[table];
    if (!layout) return;
    const names = new Map(Object.entries(rename));
    const kept = layout.columns.filter(({ name }) => !drop.includes(name));
    // The description may have brought the new name early, as an empty column.
    const taken = new Set(kept.map(({ name }) => names.get(name)));
    const sources = kept
      .filter(({ name }) => names.has(name) || !taken.has(name))
      .map((column) => ({
        column: { ...column, name: names.get(column.name) ?? column.name },
        sql: quoted(column.name),
      }));
    if (drop.length + names.size > 0) await this.rebuild(table, layout.key, sources);
    if (Object.keys(set).length === 0) return;
    await this.fit(table, layout.key, [set]);
    const columns = this.layouts[table]?.columns.filter(({ name }) => Object.hasOwn(set, name)) ?? [];
    await this.database.run(
      `update ${this.nameOf(table)} set ${columns.map(({ name }) => `${quoted(name)} = ?`).join(", ")}`,
      columns.map(({ name, kind }) => toSql(kind, set[name])),
    );
    this.changed.add(table);
  }

  /** `alter table` cannot change a type or a key, swap two names, or drop an indexed column. A copy does all of them. */
  private async rebuild(table: string, key: readonly string[], sources: Source[]): Promise<void> {
    const columns = sources.map(({ column }) => column);
    await this.database.run(definition("tidemark_copy", { key, columns }));
    await this.database.run(
      `insert or ignore into tidemark_copy select ${sources.map(({ sql }) => sql).join(", ")} from ${this.nameOf(table)}`,
    );
    await this.database.run(`drop table ${this.nameOf(table)}`);
    await this.database.run(`alter table tidemark_copy rename to ${this.nameOf(table)}`);
    this.note(table, { key, columns });
  }

  private async create(table: string, layout: Layout): Promise<void> {
    await this.database.run(definition(this.nameOf(table), layout));
    this.note(table, layout);
  }

  private async addColumns(table: string, added: Column[]): Promise<void> {
    const layout = this.layouts[table];
    if (!layout || added.length === 0) return;
    for (const column of added)
      await this.database.run(`alter table ${this.nameOf(table)} add ${definitionOf(column)}`);
    this.note(table, { ...layout, columns: [...layout.columns, ...added] });
  }

  private async drop(table: string): Promise<void> {
    if (!this.layouts[table]) return;
    await this.database.run(`drop table ${this.nameOf(table)}`);
    this.layouts = Object.fromEntries(Object.entries(this.layouts).filter(([name]) => name !== table));
    this.changed.add(table);
  }

  private note(table: string, layout: Layout): void {
    this.layouts = { ...this.layouts, [table]: layout };
    this.changed.add(table);
  }

  private nameOf(table: string): string {
    return quoted(this.prefix + sqlNameOf(table));
  }
}

/** A column of a rebuilt table, and the SQL for its values in the old one. */
interface Source {
  column: Column;
  sql: string;
}

const copied = (column: Column): Source => ({ column, sql: quoted(column.name) });
const empty = (column: Column): Source => ({ column, sql: "null" });

export function unknownColumns(rows: Row[], columns: Column[]): string[] {
  const names = new Set(columns.map(({ name }) => name));
  for (const row of rows) {
    // Nearly every row has the table's columns in the table's order, and comparing is faster than looking up.
    let index = 0;
    for (const name in row) if (name !== columns[index++]?.name) names.add(name);
  }
  return [...names].slice(columns.length);
}

export function sameNames(left: readonly string[], right: readonly string[]): boolean {
  return same([...left].sort(), [...right].sort());
}

function definition(name: string, { key, columns }: Layout): string {
  return `create table ${name} (${columns.map(definitionOf).join(", ")}, primary key (${key.map(quoted).join(", ")})) without rowid`;
}

function namesOf(columns: Column[]): string {
  return columns.map(({ name }) => quoted(name)).join(", ");
}

function keyTest({ key }: Layout): string {
  return `(${key.map((name) => `${quoted(name)} = ?`).join(" and ")})`;
}

function keyValues({ key, columns }: Layout, row: Row): SqlValue[] {
  return key.map((name) => toSql(columns.find((column) => column.name === name)?.kind ?? "text", row[name]));
}
