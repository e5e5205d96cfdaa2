package dev.tidemark.client

import app.cash.sqldelight.db.AfterVersion
import app.cash.sqldelight.db.QueryResult
import app.cash.sqldelight.db.SqlCursor
import app.cash.sqldelight.db.SqlDriver
import app.cash.sqldelight.db.SqlSchema
import dev.tidemark.client.queue.ProvisionalKeys
import dev.tidemark.client.sync.Replica
import dev.tidemark.client.sync.Syncer
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.asStateFlow
import kotlinx.serialization.json.JsonObject

/** One user's rows of one collection, in SQLite. Every call is safe on any thread, the main one too. */
class Store private constructor(private val replica: Replica, private val syncer: Syncer) {
    val status: StateFlow<Status> = replica.status.asStateFlow()

    /** Reads one commit of the server, with the device's own writes on top. */
    suspend fun <T> query(sql: String, vararg arguments: Any?, mapper: (SqlCursor) -> T): List<T> =
        replica.query(sql, arguments.toList(), mapper)

    /**
     * Runs the query now, and again whenever a table that it reads has changed. On a new device it first waits for the
     * tables. It ends when the store closes.
     */
    fun <T> watch(sql: String, vararg arguments: Any?, mapper: (SqlCursor) -> T): Flow<List<T>> =
        replica.watch(sql, arguments.toList(), mapper)

    /** Makes changes that apply together or not at all. When it returns they show, and are queued on the disk. */
    suspend fun <T> transact(changes: Writer.() -> T): T = replica.write { transact(changes) }

    suspend fun insert(table: String, values: Map<String, Any?>): Row = transact { insert(table, values) }

    suspend fun update(table: String, key: Map<String, Any?>, values: Map<String, Any?>) =
        transact { update(table, key, values) }

    suspend fun add(table: String, key: Map<String, Any?>, amounts: Map<String, Number>) =
        transact { add(table, key, amounts) }

    suspend fun delete(table: String, key: Map<String, Any?>) = transact { delete(table, key) }

    suspend fun call(function: String, arguments: Map<String, Any?> = emptyMap()) =
        transact { call(function, arguments) }

    /** The row with that key. A provisional key goes on finding its row after it has been replaced. */
    suspend fun get(table: String, key: Map<String, Any?>): Row? = replica.read { writer().get(table, key) }

    /** Chooses the part of the collection that this device wants. The next pull brings the difference. */
    suspend fun setParams(params: Map<String, Any?>) {
        val text = JsonObject(jsonOf(params)).toString()
        replica.write { pulled.setParams(text) }
    }

    /** Pushes the queue and pulls up to the present, now. Throws if either fails. */
    suspend fun sync() = syncer.sync()

    /** Pulls up to the present, even while a write is stuck in the queue. */
    suspend fun pull() = syncer.pull()

    /**
     * Pushes each write and waits for changes, backing off after failures, until it is cancelled or the store closes.
     */
    suspend fun keepInSync() = syncer.keepInSync()

    /** Ends the pauses of [keepInSync], as when the network has returned. */
    fun retryNow() = syncer.retryNow()

    /**
     * Undoes a queued transaction, and skips those that need a row that it inserts. Returns false if the server has
     * answered for it. One whose answer was lost may have applied all the same, and then shows with the next pull.
     */
    suspend fun cancel(id: String): Boolean = syncer.cancel(id)

    /** Removes a transaction from [Status.failures]. */
    suspend fun dismiss(id: String) = replica.write { queue.dismiss(id) }

    /** Stops syncing and closes the driver. The rows and the queue stay in the file. */
    suspend fun close() = replica.close(erase = false)

    /** For signing out: removes the user's rows and unpushed writes from the file, and closes the store. */
    suspend fun erase() = replica.close(erase = true)

    /** For a driver that asks for a schema. It is empty, since the store makes its tables itself. */
    object Schema : SqlSchema<QueryResult.Value<Unit>> {
        override val version = 1L

        override fun create(driver: SqlDriver) = QueryResult.Unit

        override fun migrate(driver: SqlDriver, oldVersion: Long, newVersion: Long, vararg callbacks: AfterVersion) =
            QueryResult.Unit
    }

    companion object {
        /** Needs no network. The store takes over the driver, and closes it if opening fails. */
        suspend fun open(driver: SqlDriver, options: StoreOptions): Store {
            val replica = Replica(driver, options)
            try {
                return Store(replica, Syncer(replica, options)).also { replica.open() }
            } catch (failure: Throwable) {
                replica.close(erase = false)
                throw failure
            }
        }

        /** Whether a value stands for a key that the database has yet to choose. */
        fun isProvisional(value: Any?) = ProvisionalKeys.isProvisional(jsonOf(value))
    }
}
