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

  find(table: string, row: object): Row | undefined {
    const columns = this.columnsOf(table);
    const key = asJson(pick(row as Row, columns));
    return columns.every((column) => key[column] != null) ? key : undefined;
  }

  require(table: string, row: object): Row {
    const key = this.find(table, row);
    if (key) return key;
    throw new TypeError(
      `A key of ${table} is an object with ${this.columnsOf(table).join(", ")}. ` +
        "If the database chooses it, a new row has none until it has been pushed.",
    );
  }
}
