package dev.tidemark.client.sqlite

import app.cash.sqldelight.TransacterImpl
import app.cash.sqldelight.db.QueryResult
import app.cash.sqldelight.db.SqlCursor
import app.cash.sqldelight.db.SqlDriver
import app.cash.sqldelight.db.SqlPreparedStatement
import dev.tidemark.client.StorageException
import dev.tidemark.client.StorageException.Reason
import dev.tidemark.client.jsonOf
import dev.tidemark.client.text
import kotlinx.serialization.json.JsonNull

internal fun quoted(name: String) = "\"" + name.replace("\"", "\"\"") + "\""

/** Plain calls on a driver. All of the store's SQL must run on SQLite 3.18, which is what Android 8 has. */
internal class Database(private val driver: SqlDriver) {
    private val transacter = object : TransacterImpl(driver) {}

    fun execute(sql: String, arguments: List<Any?> = emptyList()) {
        explained { driver.execute(null, sql, arguments.size) { bind(arguments) } }
    }

    fun <T> query(sql: String, arguments: List<Any?> = emptyList(), mapper: (SqlCursor) -> T): List<T> = explained {
        val readAll = { cursor: SqlCursor ->
            QueryResult.Value(buildList { while (cursor.next().value) add(mapper(cursor)) })
        }
        driver.executeQuery(null, sql, readAll, arguments.size) { bind(arguments) }.value
    }

    fun <T> transaction(work: () -> T): T = explained {
        // After a failed commit Android's driver takes its transaction to be open still, and would begin no other.
        if (driver.currentTransaction() != null) throw StorageException(Reason.MUST_REOPEN)
        transacter.transactionWithResult {
            // It holds for a connection, and a driver may open one for each transaction.
            query("pragma secure_delete = on") {}
            // On a full disk SQLite rolls back by itself. The driver's rollback would then fail and hide the cause,
            // so a savepoint opens a transaction for it.
            runCatching(work).onFailure { runCatching { execute("savepoint tidemark_failed") } }.getOrThrow()
        }
    }

    /** `secure_delete` wipes the database, but earlier copies of its pages stay in a write-ahead log. */
    fun wipeLog() {
        query("pragma wal_checkpoint(truncate)") {}
    }

    /** Drivers have no exception type in common, but all of them pass on SQLite's own words. */
    private inline fun <T> explained(work: () -> T): T = try {
        work()
    } catch (failure: Exception) {
        val message = failure.message.orEmpty()
        throw when {
            "database or disk is full" in message -> StorageException(Reason.DISK_FULL, failure)
            DAMAGE.any { it in message } -> StorageException(Reason.DAMAGED, failure)
            else -> failure
        }
    }

    private fun SqlPreparedStatement.bind(arguments: List<Any?>) = arguments.forEachIndexed { index, value ->
        when (value) {
            is String? -> bindString(index, value)
            is Long, is Int, is Short, is Byte -> bindLong(index, value.toLong())
            is Double, is Float -> bindDouble(index, value.toDouble())
            is Boolean -> bindLong(index, if (value) 1 else 0)
            is ByteArray -> bindBytes(index, value)
            else -> bindString(index, jsonOf(value).takeIf { it != JsonNull }?.text)
        }
    }

    private companion object {
        val DAMAGE = listOf("disk image is malformed", "is not a database", "malformed database schema")
    }
}
