package dev.tidemark.client.sync

import dev.tidemark.client.RowName
import dev.tidemark.client.queue.Overlay
import dev.tidemark.client.queue.Queue
import dev.tidemark.client.queue.addressOf
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.sqlite.Records
import dev.tidemark.client.sqlite.Saved
import dev.tidemark.client.sqlite.SqlTable
import dev.tidemark.client.sqlite.SyncedTables
import dev.tidemark.client.sqlite.Table
import kotlinx.serialization.Serializable

/**
 * How far the device has pulled.
 *
 * @property reloading the run replaces all rows, and may come from a restored database
 * @property stagedChanges how many are waiting for the run's end
 * @property reshaped the shapes that they will give their tables
 * @property loading tables that the run fills from nothing, out of sight
 */
@Serializable
internal data class Progress(
    val token: String? = null,
    val params: String? = null,
    val loaded: Boolean = false,
    val reloading: Boolean = true,
    val received: Long = 0,
    val stagedChanges: Long = 0,
    val reshaped: Map<String, Table> = emptyMap(),
    val loading: Map<String, Table> = emptyMap(),
    val tooLarge: List<RowName> = emptyList(),
    val shownTooLarge: List<RowName> = emptyList(),
)

/**
 * Takes in pages, and shows them when their run ends at a commit. A loading table's rows go straight into a twin that
 * then takes its place, since keeping them as JSON until then would write and parse each of them twice.
 */
internal class Pulled(
    private val db: Database,
    private val tables: SyncedTables,
    private val queue: Queue,
    private val overlay: Overlay,
) {
    private val saved = Saved(db, "progress", Progress.serializer(), Progress())
    private val staged = Records(db, "staged", TableChange.serializer())

    val progress get() = saved.value

    /** The tables as the pages so far leave them. */
    val shapes get() = (tables.all.associateBy { it.name } + progress.reshaped + progress.loading).values.toList()

    fun setParams(params: String) {
        saved.value = progress.copy(params = params)
    }

    /** Starts again from nothing. The old rows show until the new ones are all here. */
    fun reload() {
        progress.loading.values.forEach { twin(it).drop() }
        saved.value = endRun(progress).copy(token = null, reloading = true, tooLarge = emptyList())
    }

    fun add(page: Page, changes: List<TableChange>, endsRun: Boolean) {
        var next = progress.copy(token = page.next, received = progress.received + page.items.size)
        val waiting = changes.mapNotNull { change ->
            val name = change.table.name
            next = next.copy(tooLarge = tooLargeAfter(change, next.tooLarge))
            if (change.cleared || name in next.loading) {
                load(change, next.loading[name])
                next = next.copy(loading = next.loading + (name to change.table))
                // The queue still has to hear of a rename.
                change.alteration?.let { TableChange(change.table, alteration = it) }
            } else {
                next = next.copy(reshaped = next.reshaped + (name to change.table))
                change
            }
        }
        if (!endsRun) {
            waiting.forEachIndexed { index, change -> staged.add(next.stagedChanges + index, change) }
            saved.value = next.copy(stagedChanges = next.stagedChanges + waiting.size)
            return
        }
        for (number in 0 until next.stagedChanges) show(staged.get(number)!!, next.loading.keys)
        for (change in waiting) show(change, next.loading.keys)
        for (table in next.loading.values) {
            overlay.lift(table.name)
            tables.define(table) { replaceWith(twin(table)) }
        }
        saved.value = endRun(next).copy(loaded = true, reloading = false, shownTooLarge = next.tooLarge)
    }

    private fun endRun(run: Progress): Progress {
        if (run.stagedChanges > 0) staged.clear()
        return run.copy(received = 0, stagedChanges = 0, reshaped = emptyMap(), loading = emptyMap())
    }

    private fun load(change: TableChange, former: Table?) {
        // So that the app can query and write during a first load.
        if (tables[change.table.name] == null) tables.define(change.table) { create() }
        val twin = twin(change.table)
        if (change.cleared) twin.create() else twin.reshape(former!!, change.alteration)
        twin.put(change.rows)
        change.deleted.forEach(twin::delete)
    }

    private fun show(change: TableChange, replaced: Set<String>) {
        val name = change.table.name
        change.alteration?.let { queue.rename(name, it.rename) }
        if (name in replaced) return
        val former = tables[name]!!.table
        if (change.table != former || change.alteration != null) {
            overlay.lift(name)
            tables.define(change.table) { reshape(former, change.alteration) }
        }
        val rows = change.rows.filterNot { overlay.intercept(name, change.table.keyOf(it), it) }
        if (rows.isNotEmpty()) tables.changing(name).put(rows)
        for (key in change.deleted) {
            // A delete may be for a row that the device never had, and that is no change to a watcher.
            if (!overlay.intercept(name, key, null) && tables[name]!!.has(key)) tables.changing(name).delete(key)
        }
    }

    private fun tooLargeAfter(change: TableChange, before: List<RowName>): List<RowName> {
        val name = change.table.name
        val mentioned by lazy {
            (change.rows.map(change.table::keyOf) + change.deleted).map { addressOf(name, it) }.toSet()
        }
        return before.filterNot { it.table == name && (change.cleared || addressOf(name, it.key) in mentioned) } +
            change.tooLarge.map { RowName(name, it) }
    }

    private fun twin(table: Table) = SqlTable(db, "tidemark_loading ${table.name}", table)
}
