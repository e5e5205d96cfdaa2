package dev.tidemark.client.support

import app.cash.sqldelight.db.SqlCursor
import app.cash.sqldelight.db.SqlDriver
import app.cash.sqldelight.driver.jdbc.sqlite.JdbcSqliteDriver
import dev.tidemark.client.Store
import dev.tidemark.client.StoreOptions
import okhttp3.Interceptor
import okhttp3.Response
import java.io.File
import java.io.IOException
import java.util.Properties
import java.util.concurrent.atomic.AtomicInteger

/** Tables and a collection of a test's own. In its texts, `$name` or `#name` stands for a name with its prefix. */
class App {
    private val prefix = "s${count.incrementAndGet()}_"
    val collection = named("#app")

    fun named(text: String) = text.replace(Regex("[$#](?=[a-z])"), prefix)

    fun sql(text: String) = Service.sql(named(text))

    fun share(rules: String): App = apply {
        val tables = Regex("\"table\": ?\"(\\w+)\"").findAll(named(rules)).map { it.groupValues[1] }.toSet()
        for (table in tables) Service.admin("PUT", "/v1/tables/$table", "{}")
        Service.admin("PUT", "/v1/collections/$collection", named(rules))
    }

    fun device(name: String = "ann") = Device(this, name)

    companion object {
        private val count = AtomicInteger()

        /** Notes that the database numbers, and one counter. */
        fun withNotes(): App = App().apply {
            sql("create table #notes (id serial primary key, body text)")
            sql("create table #counter (id int primary key, total int); insert into #counter values (1, 0)")
            share(
                """{"tables": [{"table": "#notes", "where": "all", "write": ["insert", "update", "delete"]},
                    {"table": "#counter", "where": "all", "write": ["update"]}]}""",
            )
        }
    }
}

/** A file, and a network that a test can break. The user is the name without its digits. */
class Device(private val app: App, name: String) {
    val user = name.filterNot(Char::isDigit)
    private val directory = File(Service.directory, app.named("#device_$name")).apply { mkdir() }
    val file = File(directory, "store.db")

    @Volatile
    var network = Interceptor { it.proceed(it.request()) }

    /** What the token function gives until it is asked for a fresh one. */
    var staleToken: String? = null

    val options = StoreOptions(
        Service.url,
        app.collection,
        user,
        token = { refresh -> staleToken.takeUnless { refresh } ?: Service.jwt(user) },
        http = http.newBuilder().apply { interceptors().add(0, Interceptor { network.intercept(it) }) }.build(),
    )

    lateinit var store: Store

    suspend fun open(options: StoreOptions = this.options, driver: SqlDriver = driver()): Store {
        close()
        return Store.open(driver, options).also { store = it }
    }

    suspend fun close() {
        if (::store.isInitialized) store.close()
    }

    fun driver(vararg pragmas: Pair<String, String>) =
        JdbcSqliteDriver("jdbc:sqlite:$file", Properties().apply { putAll(pragmas) })

    suspend fun rows(sql: String, columns: Int = 1) = store.query(app.named(sql)) { it.texts(columns) }

    suspend fun value(sql: String) = rows(sql).single().single()

    fun fileHas(text: String) = directory.listFiles()!!.any { text in it.readText(Charsets.ISO_8859_1) }
}

fun SqlCursor.texts(columns: Int) = List(columns, ::getString)

fun Interceptor.Chain.down(): Response = throw IOException("The network is down.")

fun Interceptor.Chain.loseAnswer(): Response = proceed(request()).use { throw IOException("The answer was lost.") }
