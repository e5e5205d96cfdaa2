package dev.tidemark.client.sync

import app.cash.sqldelight.db.SqlCursor
import app.cash.sqldelight.db.SqlDriver
import dev.tidemark.client.Status
import dev.tidemark.client.StorageException
import dev.tidemark.client.StoreOptions
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.sqlite.ReadTables
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.conflate
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.flow.update
import kotlinx.coroutines.withContext

/** Runs all work on the file, one piece at a time, and tells watchers and [status] what came of it. */
internal class Replica(private val driver: SqlDriver, private val options: StoreOptions) {
    private class Watcher {
        /** Null until the query has run. */
        var tables: Set<String>? = null
        val stale = Channel<Unit>(Channel.CONFLATED).apply { trySend(Unit) }
    }

    private val db = Database(driver)
    private val readTables = ReadTables(db)
    private val inTurn = Dispatchers.IO.limitedParallelism(1)
    private val watchers = HashSet<Watcher>()
    private val name = newId()
    private var hasWritten = false
    private var loaded: Contents? = null

    val status = MutableStateFlow(Status())
    val params = MutableStateFlow<String?>(null)

    private val isClosed get() = status.value.connection == Status.Connection.CLOSED
    private val contents get() = loaded ?: Contents(db, options).also { loaded = it }

    /** Writes nothing to a file that is as it should be, so that the store opens on a full disk. */
    suspend fun open() = withContext(inTurn) {
        db.transaction {
            Contents.createIfMissing(db, options)
            contents.tables.makeIndexes()
        }
        announce()
    }

    suspend fun <T> read(work: Contents.() -> T): T = withContext(inTurn) {
        checkOpen()
        contents.work()
    }

    suspend fun <T> write(work: Contents.() -> T): T = withContext(inTurn) {
        checkOpen()
        val result = try {
            db.transaction {
                claim()
                contents.work()
            }
        } catch (failure: Throwable) {
            loaded = null
            throw failure
        }
        hasWritten = true
        announce()
        result
    }

    suspend fun wipeLog() = read { db.wipeLog() }

    suspend fun <T> query(sql: String, arguments: List<Any?>, mapper: (SqlCursor) -> T) = read {
        tables.checkDescribed()
        readTables.of(sql, arguments)
        db.query(sql, arguments, mapper)
    }

    fun <T> watch(sql: String, arguments: List<Any?>, mapper: (SqlCursor) -> T) = flow {
        val watcher = Watcher().also(watchers::add)
        try {
            while (!isClosed) {
                watcher.stale.receive()
                if (isClosed || contents.tables.all.isEmpty()) continue
                if (watcher.tables == null) watcher.tables = readTables.of(sql, arguments)
                emit(db.query(sql, arguments, mapper))
            }
        } finally {
            watchers -= watcher
        }
    }.flowOn(inTurn).conflate()

    suspend fun close(erase: Boolean) = withContext(inTurn + NonCancellable) {
        if (erase) {
            checkOpen()
            db.transaction { contents.erase() }
            db.wipeLog()
        }
        if (!isClosed) {
            status.update { (if (erase) Status() else it).copy(connection = Status.Connection.CLOSED, error = null) }
            loaded = null
            watchers.forEach { it.stale.trySend(Unit) }
            driver.close()
        }
    }

    /** Two stores on one file would each undo the other's work, from what they hold in memory. The later one wins. */
    private fun claim() {
        if (db.query("select writer from tidemark_store") { it.getString(0) }.single() == name) return
        if (hasWritten) throw StorageException(StorageException.Reason.OPENED_TWICE)
        loaded = null
        db.execute("update tidemark_store set writer = ?", listOf(name))
    }

    private fun announce() = with(contents) {
        val changed = tables.changed.toSet().also { tables.changed.clear() }
        for (watcher in watchers) if (watcher.tables?.any(changed::contains) != false) watcher.stale.trySend(Unit)
        // Queries that SQLDelight generated for the same driver listen here.
        driver.notifyListeners(*changed.toTypedArray())
        val progress = pulled.progress
        if (progress.loaded) tables.warnOfMissingIndexes()
        params.value = progress.params
        status.update {
            it.copy(
                loaded = progress.loaded,
                received = progress.received,
                queued = queue.unanswered.map { queued -> queued.transaction },
                failures = queue.failures,
                tooLarge = progress.shownTooLarge,
            )
        }
    }

    private fun checkOpen() = check(!isClosed) { CLOSED }

    companion object {
        const val CLOSED = "The store is closed."
    }
}
