import { conflictProblem } from "../api.js";
import type { Description, Event, Item, Page, Queued } from "../events.js";
import { jsonText } from "../json.js";
import { same, type Failure } from "../model.js";
import type { State } from "../state.js";
import type { TableOptions } from "../storage/replica-storage.js";
import { parseStored } from "../storage/storage-error.js";
import { layoutsOf, sqlNameOf } from "./columns.js";
import type { Database } from "./database.js";
import { indexProblems, keepIndexes } from "./indexes.js";
import { OwnRows } from "./own-rows.js";
import { StateFile } from "./state-file.js";
import { TableSet, type Layouts } from "./table-set.js";

/** What each event does to the file. The caller holds a transaction. */
export class ReplicaFile {
  readonly stateFile: StateFile;
  readonly shown: TableSet;
  readonly own: OwnRows;
  described: Layouts | undefined;
  copiedAt: number | undefined;
  /** A load goes straight into tables of its own, which then take the others' place, so a row is written once. */
  private readonly loading: TableSet;
  /** The tables whose server rows the present event has changed. */
  private readonly pulled = new Set<string>();
  private indexed: Layouts | undefined;
  private readonly warned = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly options: TableOptions,
  ) {
    const described = () => this.described ?? {};
    this.stateFile = new StateFile(database);
    this.shown = new TableSet(database, "", described);
    this.loading = new TableSet(database, "tidemark_loading ", described);
    this.own = new OwnRows(database, this.shown, described, options.keys);
  }

  async load(): Promise<void> {
    const { described, shown = {}, loading = {}, copiedAt } = await this.stateFile.load();
    [this.described, this.copiedAt] = [described, copiedAt];
    [this.shown.layouts, this.loading.layouts, this.indexed] = [shown, loading, shown];
    this.shown.changed.clear();
    this.pulled.clear();
    await this.own.load(this.stateFile.state.queue.saved);
  }

  async record(event: Event, description: Description | undefined): Promise<void> {
    const { state } = this.stateFile;
    if (event.type === "write") {
      state.apply(event);
      await this.own.add(event.transactions);
      return this.save(event.transactions);
    }
    this.own.forgetFound();
    if (event.type === "page") await this.store(event.page, description);
    if (event.type === "reload") await this.dropUnshown();
    if (event.type === "erase") await this.dropAll();
    if (event.type === "page" && event.restore) {
      await this.stateFile.dropKept([...event.restore.undone.map(({ id }) => id), ...event.restore.unreadable]);
    }
    state.apply(event);
    await this.own.replay(state.queue.saved);
    await this.save();
  }

  /** Becomes a copy of a replica that another storage holds. Pages that it had not shown yet are fetched again. */
  async copy(source: State, clientId: string): Promise<void> {
    await this.dropAll();
    for (const [table, byId] of source.pulled.tables) {
      const [key, rows] = [this.options.keys[table], [...byId.values()]];
      if (!key || rows.length === 0) continue;
      await this.shown.fit(table, key, rows);
      await this.shown.put(table, rows);
      this.pulled.add(table);
    }
    const { state, revisions } = this.stateFile;
    state.apply(source.summary(clientId));
    const leftOut = [...source.pulled.tables].some(([table, rows]) => rows.size > 0 && !this.options.keys[table]);
    if (leftOut || source.pulled.received > 0) state.apply({ type: "reload" });
    await this.own.replay(state.queue.saved);
    this.copiedAt = revisions.file + 1;
    await this.save();
  }

  /** Takes a second replica's writes. They cannot join the queue: one that has applied would do so again under this id. */
  async listAsFailed({ queue: other }: State): Promise<void> {
    const { queue } = this.stateFile.state;
    const problem = conflictProblem("It was left in the app's former storage, and may not have reached the server.");
    const left = other.unanswered.map(({ id, mutations }): Failure => ({ id, mutations, status: "rejected", problem }));
    const listed = new Set(queue.failures.map(({ id }) => id));
    queue.failures = [...queue.failures, ...[...other.failures, ...left].filter(({ id }) => !listed.has(id))];
    await this.save();
  }

  async keepIndexes(): Promise<void> {
    await keepIndexes(this.database, this.shown.layouts, this.options.indexes);
    this.indexed = this.shown.layouts;
  }

  private async store({ items, hasMore }: Page, description: Description | undefined): Promise<void> {
    const layouts = description && layoutsOf(description);
    if (layouts && !same(layouts, this.described)) this.described = layouts;
    for (const problem of layouts ? indexProblems(layouts, this.options.indexes) : []) {
      if (!this.warned.has(problem)) console.warn(problem);
      this.warned.add(problem);
    }
    const { reloading, version, received } = this.stateFile.state.pulled;
    if (reloading) await this.loading.apply(items);
    else if (hasMore) await this.database.run("insert into tidemark_pages (items) values (?)", [jsonText(items)]);

    if (reloading && !hasMore) {
      await this.own.forgetAll();
      for (const table of Object.keys({ ...this.shown.layouts, ...this.loading.layouts })) this.pulled.add(table);
      await this.shown.replaceWith(this.loading);
    } else if (!hasMore) {
      if (received > 0) await this.showStoredPages();
      await this.show(items);
    }
    // Before the first load there are no rows that the description could be ahead of, and queries need their tables.
    if (hasMore && version !== undefined) return;
    for (const table of this.shown.outdated) {
      await this.own.uncover([{ table }]);
      await this.shown.follow(table);
      this.pulled.add(table);
    }
  }

  /** One page at a time, since a long catch-up may not fit in memory. */
  private async showStoredPages(): Promise<void> {
    const next =
      "delete from tidemark_pages where position = (select min(position) from tidemark_pages) returning items";
    for (let page; ([page] = await this.database.run<{ items: string }>(next)), page;) {
      await this.show(parseStored(page.items) as Item[]);
    }
  }

  private async show(items: Item[]): Promise<void> {
    await this.own.uncover(items);
    await this.shown.apply(items);
    for (const { table } of items) this.pulled.add(table);
  }

  private async dropUnshown(): Promise<void> {
    await this.loading.dropAll();
    await this.database.run("delete from tidemark_pages");
  }

  private async dropAll(): Promise<void> {
    await this.dropUnshown();
    await this.own.forgetAll();
    await this.shown.dropAll();
    await this.database.run("delete from tidemark_kept");
    this.described = undefined;
  }

  private async save(appended?: Queued[]): Promise<void> {
    if (this.indexed !== this.shown.layouts) await this.keepIndexes();
    const { file, shown, pulled } = this.stateFile.revisions;
    const revisions = { file: file + 1, shown: { ...shown }, pulled: { ...pulled } };
    for (const table of this.shown.changed) revisions.shown[sqlNameOf(table)] = revisions.file;
    for (const table of this.pulled) revisions.pulled[table] = revisions.file;
    this.shown.changed.clear();
    this.pulled.clear();
    this.own.forgetFound();
    const { described, copiedAt } = this;
    const facts = { described, copiedAt, shown: this.shown.layouts, loading: this.loading.layouts };
    await this.stateFile.save(facts, revisions, appended);
  }
}
