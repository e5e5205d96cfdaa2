import { asJson, pick, type Row } from "./model.js";

/** Takes keys out of rows, and refuses tables that the app did not declare. */
export class TableKeys {
  private readonly columns: Map<string, readonly string[]>;

  constructor(keys: Record<string, readonly string[]>) {
    this.columns = new Map(Object.entries(keys));
  }

  columnsOf(table: string): readonly string[] {
    const columns = this.columns.get(table);
    if (!columns) throw new TypeError(`Unknown table ${table}. "keys" lists ${[...this.columns.keys()].join(", ")}.`);
    return columns;
  }

  require(table: string, row: object): Row {
    const columns = this.columnsOf(table);
    const key = asJson(pick(row as Row, columns));
    if (columns.every((column) => key[column] != null)) return key;
    throw new TypeError(`A key of ${table} is an object with ${columns.join(", ")}.`);
  }
}
