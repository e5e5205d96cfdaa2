package dev.tidemark.client

import app.cash.sqldelight.Query
import dev.tidemark.client.Status.Connection
import dev.tidemark.client.support.App
import dev.tidemark.client.support.Service
import dev.tidemark.client.support.down
import dev.tidemark.client.support.loseAnswer
import dev.tidemark.client.sync.pauseAfter
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.async
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import okhttp3.Interceptor
import okhttp3.ResponseBody.Companion.toResponseBody
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertFalse
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import java.io.IOException
import java.math.BigDecimal
import java.time.Instant
import java.util.UUID
import java.util.logging.Logger
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds

/** What the conformance scenarios leave to each store. */
class StoreTest {
    private val app = App.withNotes()
    private val notes = app.named("#notes")
    private val device = app.device()

    @Test
    fun `in the background it loads, pushes, hears of changes and comes back online, until it is closed`() =
        runBlocking {
            val store = device.open()
            val bodies = store.watch("select body from $notes where id > 0 order by id") { it.getString(0) }
            val endless = listOf(launch { bodies.collect() }, launch { store.keepInSync() })
            store.status.first { it.loaded && it.connection == Connection.ONLINE }

            store.insert(notes, mapOf("body" to "mine"))
            bodies.first { it == listOf("mine") }
            app.sql("insert into #notes (body) values ('theirs')")
            bodies.first { it == listOf("mine", "theirs") }

            val working = device.network
            device.network = Interceptor { it.down() }
            app.sql("update #counter set total = 1")
            store.insert(notes, mapOf("body" to "offline"))
            store.status.first { it.connection == Connection.OFFLINE && it.error is IOException }
            device.network = working
            store.status.first { it.connection == Connection.ONLINE && it.pending == 0 && it.error == null }

            store.close()
            endless.forEach { it.join() }
            assertEquals("The store is closed.", assertThrows<IllegalStateException> { store.sync() }.message)
        }

    @Test
    fun `new params end a long poll`() = runBlocking {
        app.sql("insert into #notes (body) values ('one'), ('two')")
        app.share("""{"tables": [{"table": "#notes", "where": "all", "subset": {"id": {"param": "open"}}}]}""")
        val waiting = CompletableDeferred<Unit>()
        device.network = Interceptor {
            if (it.request().url.queryParameter("wait") == "25") waiting.complete(Unit)
            it.proceed(it.request())
        }
        val store = device.open()
        launch { store.keepInSync() }
        waiting.await()

        store.setParams(mapOf("open" to listOf(2)))

        withTimeout(20.seconds) {
            store.watch("select body from $notes") { it.getString(0) }.first { it == listOf("two") }
        }
        store.close()
    }

    @Test
    fun `pauses double up to half a minute, and honour Retry-After`() {
        assertTrue(pauseAfter(1, IOException()) in 125.milliseconds..250.milliseconds)
        assertTrue(pauseAfter(4, IOException()) in 1.seconds..2.seconds)
        assertTrue(pauseAfter(5000, TidemarkException(503, null, 60)) in 75.seconds..90.seconds)
    }

    @Test
    fun `photos go in one by one, and one too large for any request fails alone`() = runBlocking {
        device.open().sync()
        for (megabytes in listOf(3, 11, 3)) device.store.insert(notes, mapOf("body" to "x".repeat(megabytes shl 20)))

        device.open().sync()

        assertEquals("too_large", device.store.status.value.failures.single().problem?.code)
        assertEquals(List(2) { "${3 shl 20}" }, device.rows("select length(body) from #notes").flatten())
    }

    @Test
    fun `a refused token starts a new load, and a captive portal's page is not stored`() = runBlocking {
        app.sql("insert into #notes (body) values ('one')")
        val store = device.open().apply { sync() }
        device.network = Interceptor { chain ->
            chain.proceed(chain.request()).use { it.newBuilder().body("<html>".toResponseBody()).build() }
        }
        assertTrue("captive portal" in assertThrows<IOException> { store.sync() }.message!!)

        app.sql("update #notes set body = 'two'")
        device.network = Interceptor { chain ->
            val url = chain.request().url
            val damaged = url.newBuilder().apply {
                url.queryParameter("since")?.let { setQueryParameter("since", it.drop(3)) }
            }
            chain.proceed(chain.request().newBuilder().url(damaged.build()).build())
        }
        store.sync()
        assertEquals("two", device.value("select body from #notes"))
    }

    @Test
    fun `a page that a migration overtakes is asked for again`() = runBlocking {
        app.sql("insert into #notes (body) values ('one')")
        val working = device.network
        device.network = Interceptor { chain ->
            chain.proceed(chain.request()).also {
                device.network = working
                app.sql("alter table #notes rename body to text")
            }
        }
        device.open().sync()

        assertEquals("one", device.value("select text from #notes"))
    }

    @Test
    fun `pulls go on while the app decides a conflict`() = runBlocking {
        val (asked, answer) = CompletableDeferred<Conflict>() to CompletableDeferred<Resolution>()
        app.sql("insert into #notes (body) values ('one')")
        val store = device.open(device.options.copy(onConflict = { asked.complete(it).let { answer.await() } }))
        store.sync()
        store.update(notes, mapOf("id" to 1), mapOf("body" to "mine"))
        store.add(app.named("#counter"), mapOf("id" to 1), mapOf("total" to 1))
        app.sql("update #notes set body = 'theirs'; update #counter set total = 10")
        val syncing = async { store.sync() }

        assertEquals("theirs", asked.await().server!!.getValue("body").text)
        store.pull()
        assertEquals("11", device.value("select total from #counter"))

        answer.complete(Resolution.Mine)
        syncing.await()
        assertEquals("mine", device.value("select body from #notes"))
    }

    @Test
    fun `an amount shows once when its answer's version is later than the pull that holds it`() = runBlocking {
        val store = device.open().apply { sync() }
        store.add(app.named("#counter"), mapOf("id" to 1), mapOf("total" to 1))
        device.network = Interceptor { it.loseAnswer() }
        assertThrows<IOException> { store.sync() }
        // As if another commit had come between the transaction and its answer, and after the page.
        app.sql(
            "update tidemark.push_receipt set version = version + 1 where version = (select max(version) from tidemark.commit)",
        )
        device.network = Interceptor {
            if (it.request().url.encodedPath == "/v1/push") app.sql("insert into #notes (body) values ('later')")
            it.proceed(it.request())
        }

        store.pull()

        assertEquals(listOf("1", "later"), device.rows("select total, body from #counter, #notes", 2).single())
    }

    @Test
    fun `a write shows once when a restore comes between a page and its receipts`() = runBlocking {
        val store = device.open().apply { sync() }
        Service.backUp()
        store.add(app.named("#counter"), mapOf("id" to 1), mapOf("total" to 1))
        val working = device.network
        device.network = Interceptor {
            if (it.request().url.encodedPath == "/v1/push/receipts") Service.restore().also { device.network = working }
            it.proceed(it.request())
        }
        val totals = Channel<String?>(Channel.UNLIMITED)
        val total = store.watch(app.named("select total from #counter")) { it.getString(0) }
        launch { total.collect { totals.send(it.single()) } }

        store.sync()

        assertEquals("1", app.sql("select total from #counter")[0][0])
        store.close()
        assertEquals(setOf("1"), generateSequence { totals.tryReceive().getOrNull() }.toSet())
    }

    @Test
    fun `Kotlin's own values are written exactly`() = runBlocking {
        app.sql(
            "create table #kinds (id uuid primary key, big bigint, price numeric, at timestamptz, doc jsonb, ratio float8)",
        )
        app.share("""{"tables": [{"table": "#kinds", "where": "all", "write": ["insert", "update"]}]}""")
        val (kinds, id, digits) = Triple(app.named("#kinds"), UUID.randomUUID(), "0.1000000000000000000001")
        val values = mapOf("big" to Long.MAX_VALUE, "price" to BigDecimal(digits), "at" to Instant.EPOCH)
        device.open().sync()
        device.store.insert(
            kinds,
            values + mapOf("id" to id, "doc" to mapOf("n" to BigDecimal(digits)), "ratio" to 0.1 + 0.2),
        )
        device.open().sync()
        device.store.update(kinds, mapOf("id" to "$id".uppercase()), mapOf("ratio" to Double.NaN))
        device.store.sync()

        assertEquals(
            listOf("${Long.MAX_VALUE}", digits, "1970-01-01T00:00:00Z", """{"n":$digits}""", "NaN"),
            device.store.query("select big, price, at, doc, ratio from $kinds where id = ?", id) {
                List(5, it::getString)
            }.single(),
        )
    }

    @Test
    fun `a provisional key reads as a number, and finds its row later`() = runBlocking {
        val driver = device.driver()
        val store = device.open(driver = driver).apply { sync() }
        var told = false
        driver.addListener(notes, listener = Query.Listener { told = true })
        store.insert(notes, mapOf("id" to null, "body" to "new"))
        val id = store.query("select id from $notes") { it.getLong(0) }.single()
        assertTrue(Store.isProvisional(id) && told)

        store.sync()

        val stored = store.get(notes, mapOf("id" to id))!!.getValue("id")
        assertEquals("1", stored.text)
        assertFalse(Store.isProvisional(stored))
    }

    @Test
    fun `an index on a misspelt column is named in the log`() = runBlocking {
        val logger = Logger.getLogger("dev.tidemark.client")
        val warnings = ArrayList<String>()
        logger.setFilter { record -> false.also { warnings += record.message } }
        try {
            device.open(device.options.copy(indexes = listOf(Index(notes, "body"), Index(notes, "bdy")))).sync()
        } finally {
            logger.filter = null
        }

        assertEquals(setOf("Tidemark made no index on $notes (bdy): the table has only id, body."), warnings.toSet())
    }

    @Test
    fun `a mistake is named, and changes nothing`() = runBlocking {
        val store = device.open()
        assertTrue("synced once" in assertThrows<IllegalStateException> { store.insert(notes, mapOf()) }.message!!)
        store.sync()
        val mistakes = mapOf<String, suspend () -> Any>(
            "no table nothing" to { store.insert("nothing", mapOf()) },
            "no column bdy" to { store.insert(notes, mapOf("bdy" to "a")) },
            "cannot hold \"one\"" to { store.insert(notes, mapOf("id" to "one")) },
            "needs the column id" to { store.delete(notes, mapOf("body" to "a")) },
            "no JSON form" to { store.insert(notes, mapOf("body" to Any())) },
            "cannot write" to { store.query(app.named("delete from #counter")) {} },
        )
        for ((words, mistake) in mistakes) {
            assertTrue(
                words in assertThrows<IllegalArgumentException> { mistake() }.message!!,
                words,
            )
        }
        assertEquals(0, store.status.value.pending)
        assertEquals("0", device.value("select total from #counter"))
    }
}
