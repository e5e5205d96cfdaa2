import { asJson, idOf, textOf, updateOf, type Call, type Mutation, type Row, type RowName } from "../model.js";
import type { TableKeys } from "../table-keys.js";
import { Overlay, type Lookup } from "./overlay.js";
import { provisionalValue, rowWithKeys, withKeys, type ChosenKeys } from "./provisional.js";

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

type RowStep = RowName & { op: "insert" | "update" | "delete"; values?: Row; add?: Row };

/**
 * Collects a writer's calls, and turns them into mutations afterwards. Doing so at each call would need the row at
 * once, and a row that is only in SQLite takes an `await`.
 */
export class Draft {
  private steps: (RowStep | Call)[] = [];

  constructor(
    private readonly keys: TableKeys,
    private readonly chosen: ChosenKeys,
  ) {}

  insert(table: string, row: object): Row {
    const values = asJson(row);
    const key = Object.fromEntries(
      this.keys.columnsOf(table).map((column) => [column, values[column] ?? provisionalValue()]),
    );
    this.steps.push({ table, op: "insert", key, values });
    return rowWithKeys({ ...values, ...key }, this.chosen);
  }

  update(table: string, keyed: object, changes: object): void {
    this.steps.push({ table, op: "update", key: this.keys.require(table, keyed), values: asJson(changes) });
  }

  add(table: string, keyed: object, amounts: object): void {
    const add = asJson(amounts);
    for (const [column, amount] of Object.entries(add)) {
      if (!DECIMAL.test(textOf(amount))) throw new TypeError(`The amount to add to ${column} is not a number.`);
    }
    this.steps.push({ table, op: "update", key: this.keys.require(table, keyed), add });
  }

  delete(table: string, keyed: object): void {
    this.steps.push({ table, op: "delete", key: this.keys.require(table, keyed) });
  }

  call(name: string, args: object = {}): void {
    this.steps.push({ op: "call", function: name, args: asJson(args) });
  }

  /** The rows that `mutations` will look up. The caller may have named one by a key that has since been replaced. */
  rowsNeeded(chosen: ChosenKeys): RowName[] {
    this.steps = this.steps.map((step) => withKeys(step, chosen));
    return this.steps.filter((step) => step.op !== "call");
  }

  /** Each has the values that the user saw as its base. */
  mutations(shown: Lookup): Mutation[] {
    const rows = new Overlay(shown);
    return this.steps.flatMap((step): Mutation | Mutation[] => {
      if (step.op === "call") return step;
      const mutation = mutationOf(step, rows.get(step.table, idOf(step.key)));
      if (mutation) rows.apply(mutation);
      return mutation ?? [];
    });
  }
}

function mutationOf(step: RowStep, seen: Row | undefined) {
  const { table, op, key, values } = step;
  if (op === "delete") return seen && { ...step, base: seen };
  if (op === "insert" && seen) throw new Error(`${table} already has a row with that key.`);
  if (op === "insert") return step;
  if (!seen) throw new Error(`${table} has no row with that key to update.`);
  return values ? updateOf(table, key, seen, values) : step;
}
