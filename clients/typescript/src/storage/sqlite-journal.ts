import { numbered, type Entry, type Storage } from "./storage.js";

/** Runs one statement with `?` parameters and gives its rows, or an empty list. */
export type SqliteQuery = (sql: string, parameters: (string | number)[]) => unknown[] | Promise<unknown[]>;

/** Keeps replicas in the table `tidemark_journal`. Needs SQLite 3.35 or later, through any driver. */
export function sqliteJournal(query: SqliteQuery): Storage {
  return async (name) => {
    await query(
      `create table if not exists tidemark_journal
         (name text not null, position integer not null, text text not null, primary key (name, position))`,
      [],
    );

    return {
      async read(after) {
        const sql = "select position, text from tidemark_journal where name = ? and position > ? order by position";
        return (await query(sql, [name, after])) as Entry[];
      },
      // One statement is atomic by itself. Drivers differ too much in how they scope a transaction.
      async append(after, texts) {
        const added = await query(
          `insert into tidemark_journal (name, position, text)
           select ?, column1, column2 from (values ${texts.map(() => "(?, ?)").join(", ")})
           where (select coalesce(max(position), 0) from tidemark_journal where name = ?) = ?
           returning position`,
          [name, ...numbered(after, texts).flatMap(({ position, text }) => [position, text]), name, after],
        );
        return added.length > 0;
      },
      async trim(through) {
        await query("delete from tidemark_journal where name = ? and position <= ?", [name, through]);
      },
    };
  };
}
