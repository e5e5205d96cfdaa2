import { asJson, idOf, updateOf, type Mutation } from "./model.js";
import { Overlay } from "./overlay.js";
import type { State } from "./state.js";
import type { TableKeys } from "./table-keys.js";

export type TableOf<Tables> = keyof Tables & string;

/** Collects the changes of one transaction. A `key` is any object that has the key's columns, such as the row. */
export interface Writer<Tables> {
  insert<Table extends TableOf<Tables>>(table: Table, row: Partial<Tables[Table]>): void;
  update<Table extends TableOf<Tables>>(
    table: Table,
    key: Partial<Tables[Table]>,
    values: Partial<Tables[Table]>,
  ): void;
  delete<Table extends TableOf<Tables>>(table: Table, key: Partial<Tables[Table]>): void;
}

/** Turns calls into mutations, each with the values that the user saw as its base. */
export class Draft {
  readonly mutations: Mutation[] = [];
  private readonly rows: Overlay;

  constructor(
    state: State,
    private readonly keys: TableKeys,
  ) {
    this.rows = new Overlay((table, id) => state.get(table, id));
  }

  insert(table: string, row: object): void {
    const values = asJson(row);
    const key = this.keys.find(table, values);
    if (key && this.rows.get(table, idOf(key))) throw new Error(`${table} already has a row with that key.`);
    this.add({ table, op: "insert", key, values });
  }

  update(table: string, keyed: object, changes: object): void {
    const key = this.keys.require(table, keyed);
    const seen = this.rows.get(table, idOf(key));
    if (!seen) throw new Error(`${table} has no row with that key to update.`);
    const update = updateOf(table, key, seen, asJson(changes));
    if (update) this.add(update);
  }

  delete(table: string, keyed: object): void {
    const key = this.keys.require(table, keyed);
    const base = this.rows.get(table, idOf(key));
    if (base) this.add({ table, op: "delete", key, base });
  }

  private add(mutation: Mutation): void {
    this.rows.apply(mutation, "\0");
    this.mutations.push(mutation);
  }
}
