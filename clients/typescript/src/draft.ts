import { asJson, idOf, textOf, updateOf, type Mutation, type Row, type RowMutation } from "./model.js";
import { Overlay } from "./overlay.js";
import { provisionalValue, rowWithKeys } from "./provisional.js";
import type { State } from "./state.js";
import type { TableKeys } from "./table-keys.js";

export type TableOf<Tables> = keyof Tables & string;

/** Collects the changes of one transaction. A `key` is any object that has the key's columns, such as the row. */
export interface Writer<Tables> {
  /** Returns the row as it shows. Where the database will choose the key, it has a provisional one to refer to it by. */
  insert<Table extends TableOf<Tables>>(table: Table, row: Partial<Tables[Table]>): Tables[Table];
  update<Table extends TableOf<Tables>>(
    table: Table,
    key: Partial<Tables[Table]>,
    values: Partial<Tables[Table]>,
  ): void;
  delete<Table extends TableOf<Tables>>(table: Table, key: Partial<Tables[Table]>): void;
  /** Adds to numeric columns. Unlike an update, it merges with what others add meanwhile. */
  add<Table extends TableOf<Tables>>(table: Table, key: Partial<Tables[Table]>, amounts: Amounts<Tables[Table]>): void;
  /** Calls a SQL function that the collection lists. What it does shows once it has been pushed and pulled. */
  call(name: string, args?: Row): void;
}

export type Amounts<Columns> = { [Column in keyof Columns]?: number | bigint | string };

const DECIMAL = /^-?\d+(\.\d+)?(e[+-]?\d{1,3})?$/i;

/** Turns calls into mutations, each with the values that the user saw as its base. */
export class Draft {
  readonly mutations: Mutation[] = [];
  private readonly rows: Overlay;

  constructor(
    private readonly state: State,
    private readonly keys: TableKeys,
  ) {
    this.rows = new Overlay((table, id) => state.get(table, id));
  }

  insert(table: string, row: object): Row {
    const values = this.current(row);
    const key = Object.fromEntries(
      this.keys.columnsOf(table).map((column) => [column, values[column] ?? provisionalValue()]),
    );
    if (this.rows.get(table, idOf(key))) throw new Error(`${table} already has a row with that key.`);
    this.change({ table, op: "insert", key, values });
    return { ...values, ...key };
  }

  update(table: string, keyed: object, changes: object): void {
    const { key, seen } = this.existing(table, keyed);
    const update = updateOf(table, key, seen, this.current(changes));
    if (update) this.change(update);
  }

  add(table: string, keyed: object, amounts: object): void {
    const add = asJson(amounts);
    for (const [column, amount] of Object.entries(add)) {
      if (!DECIMAL.test(textOf(amount))) throw new TypeError(`The amount to add to ${column} is not a number.`);
    }
    this.change({ table, op: "update", key: this.existing(table, keyed).key, add });
  }

  delete(table: string, keyed: object): void {
    const key = this.current(this.keys.require(table, keyed));
    const base = this.rows.get(table, idOf(key));
    if (base) this.change({ table, op: "delete", key, base });
  }

  call(name: string, args: object = {}): void {
    this.mutations.push({ op: "call", function: name, args: this.current(args) });
  }

  private existing(table: string, keyed: object): { key: Row; seen: Row } {
    const key = this.current(this.keys.require(table, keyed));
    const seen = this.rows.get(table, idOf(key));
    if (!seen) throw new Error(`${table} has no row with that key to update.`);
    return { key, seen };
  }

  /** The caller may still hold a provisional key that has since been replaced. */
  private current(row: object): Row {
    return rowWithKeys(asJson(row), this.state.queue.chosenKeys);
  }

  private change(mutation: RowMutation): void {
    this.rows.apply(mutation);
    this.mutations.push(mutation);
  }
}
