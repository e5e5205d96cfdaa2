package dev.tidemark.client.sync

import dev.tidemark.client.StorageException
import dev.tidemark.client.StorageException.Reason
import dev.tidemark.client.StoreOptions
import dev.tidemark.client.Transaction
import dev.tidemark.client.Writer
import dev.tidemark.client.queue.KeptTransactions
import dev.tidemark.client.queue.Layer
import dev.tidemark.client.queue.Outcome
import dev.tidemark.client.queue.Overlay
import dev.tidemark.client.queue.Queue
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.sqlite.Records
import dev.tidemark.client.sqlite.SyncedTables
import dev.tidemark.client.sqlite.quoted
import dev.tidemark.client.sqlite.sqlNameOf
import java.util.UUID

internal fun newId() = UUID.randomUUID().toString()

/**
 * All that a store's file holds. It has everything but the rows in memory too, and so is read anew after a rollback.
 */
internal class Contents(private val db: Database, options: StoreOptions) {
    val clientId = identify(options)
    val tables = SyncedTables(db, options.indexes)
    val queue = Queue(db, tables)
    private val overlay = Overlay(db, tables, queue.all)
    val pulled = Pulled(db, tables, queue, overlay)

    fun writer(layer: Layer = overlay.newLayer()) = Writer(tables, queue.keys, layer)

    fun <T> transact(changes: Writer.() -> T): T {
        val layer = overlay.newLayer()
        val writer = writer(layer)
        val result = writer.changes()
        if (writer.mutations.isNotEmpty()) {
            overlay.add(layer)
            queue.add(Transaction(newId(), writer.mutations.toList()))
        }
        return result
    }

    fun settle(outcomes: Map<String, Outcome>) {
        queue.settle(outcomes)
        overlay.lay(queue.all)
    }

    /** Returns whether the page ended a run, which now shows. */
    fun addPage(page: Page, changes: List<TableChange>, undone: Undone?): Boolean {
        val endsRun = !page.hasMore && (undone != null || !queue.hasAmountsInDoubt(page.version))
        pulled.add(page, changes, endsRun)
        if (!endsRun) return false
        // They return together with the rows that lack them. Any sooner, and they would show twice.
        if (undone != null) queue.requeue(undone.ids, undone.keepKey)
        queue.confirm(page.version)
        overlay.lay(queue.all)
        return true
    }

    /** Leaves any tables that the app has made in the file. */
    fun erase() {
        val own = db.query("select name from sqlite_master where type = 'table' and name glob 'tidemark_*'") {
            it.getString(0)!!
        }
        for (name in (tables.all.map { sqlNameOf(it.name) } + own).toSet()) db.execute("drop table ${quoted(name)}")
    }

    private fun identify(options: StoreOptions): String {
        val format = db.query("select format from tidemark_store") { it.getLong(0) }.singleOrNull()
        if (format !=
            FORMAT
        ) {
            throw StorageException(if ((format ?: 0) > FORMAT) Reason.NEWER_FORMAT else Reason.DAMAGED)
        }
        val owner = listOf(options.user, options.collection)
        return db.query("select client_id from tidemark_store where user = ? and collection = ?", owner) {
            it.getString(0)
        }.singleOrNull() ?: throw StorageException(Reason.OTHER_OWNER)
    }

    companion object {
        private const val FORMAT = 1L

        fun createIfMissing(db: Database, options: StoreOptions) {
            if (db.query("select 1 from sqlite_master where name = 'tidemark_store'") {}.isNotEmpty()) return
            db.execute(
                "create table tidemark_store (format int, user text, collection text, client_id text, writer text)",
            )
            db.execute(
                "insert into tidemark_store values (?, ?, ?, ?, null)",
                listOf(FORMAT, options.user, options.collection, newId()),
            )
            (KeptTransactions.CREATE + Records.CREATE).forEach(db::execute)
        }
    }
}
