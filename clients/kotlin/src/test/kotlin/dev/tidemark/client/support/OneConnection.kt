package dev.tidemark.client.support

import app.cash.sqldelight.Query
import app.cash.sqldelight.driver.jdbc.JdbcDriver
import java.io.File
import java.sql.Connection
import java.sql.DriverManager

/**
 * Keeps its connection and a write-ahead log open, as Android's driver does. `JdbcSqliteDriver` opens one for each
 * call.
 */
class OneConnection(file: File) : JdbcDriver() {
    private val only = DriverManager.getConnection("jdbc:sqlite:$file?journal_mode=wal")

    override fun getConnection(): Connection = only

    override fun closeConnection(connection: Connection) = Unit

    override fun close() = only.close()

    override fun addListener(vararg queryKeys: String, listener: Query.Listener) = Unit

    override fun removeListener(vararg queryKeys: String, listener: Query.Listener) = Unit

    override fun notifyListeners(vararg queryKeys: String) = Unit
}
