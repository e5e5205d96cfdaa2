package dev.tidemark.client

import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.support.App
import dev.tidemark.client.support.Device
import dev.tidemark.client.support.OneConnection
import dev.tidemark.client.support.Service
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import okhttp3.HttpUrl
import okhttp3.Interceptor
import okhttp3.Protocol
import okhttp3.Response
import okhttp3.ResponseBody.Companion.toResponseBody
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import java.io.File
import java.lang.management.ManagementFactory
import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.atomic.AtomicLong

/** The figures of docs/kotlin-client.md: `mvn test -Pbench`, with `-Drows=100000,1000000 -Druns=3`. */
class Benchmark {
    @Test
    @Timeout(1800)
    fun run() = runBlocking {
        Measurement(20_000, runs = 2) {}.all()
        for (rows in System.getProperty("rows", "100000,1000000").split(',')) {
            Measurement(rows.toInt(), Integer.getInteger("runs", 3), ::println).all()
        }
    }
}

private const val EDITS = 300

private class Measurement(private val rows: Int, private val runs: Int, private val print: (String) -> Unit) {
    private val app = App()
    private val table = app.named("#items")
    private val watched = "select id, title from $table where id between 1 and 20"
    private val update = "update $table set title = ? where id = 7"
    private var files = 0

    suspend fun all() {
        app.sql(
            """create table #items as select n as id, 'user-' || n % 100 as owner, 'Item number ' || n as title, n % 2 = 0 as done,
                n % 50 as quantity, (n / 100.0)::numeric(12, 2) as price, timestamptz '2027-01-02 09:30Z' as due, md5(n::text) as note
                from generate_series(1, $rows) n; alter table #items add primary key (id); analyze #items""",
        )
        app.share("""{"tables": [{"table": "#items", "where": "all", "write": ["update"]}]}""")
        val device = firstLoad()
        atRest(device)
        latency(device)
        device.close()
    }

    private suspend fun firstLoad(): Device {
        val answers = ConcurrentHashMap<HttpUrl, ByteArray>()
        val recording = Interceptor { chain ->
            val request = chain.request()
            val body = answers.getOrPut(request.url) { chain.proceed(request).use { it.body!!.bytes() } }
            Response.Builder().request(
                request,
            ).protocol(Protocol.HTTP_1_1).code(200).message("").body(body.toResponseBody()).build()
        }
        val device = newDevice().apply { network = recording }
        device.open(driver = OneConnection(device.file)).sync()
        val values = device.store.query("select * from $table") { row ->
            List(8) { if (it in setOf(0, 3, 4)) row.getLong(it) else row.getString(it) }
        }
        val create = device.value("select sql from sqlite_master where name = '$table'")!!
        val insert = "insert into $table values (?, ?, ?, ?, ?, ?, ?, ?)"
        val times = List(runs) {
            listOf(
                load(null),
                load(recording),
                bare(create) { driver ->
                    Database(driver).run { transaction { values.forEach { execute(insert, it) } } }
                },
                bare(create) { driver ->
                    val connection = driver.getConnection().apply { autoCommit = false }
                    connection.prepareStatement(insert).use { statement ->
                        for (row in values) {
                            row.forEachIndexed { index, value -> statement.setObject(index + 1, value) }
                            statement.addBatch()
                        }
                        statement.executeBatch()
                    }
                    connection.commit()
                },
            )
        }
        listOf(
            "first load",
            "first load from recorded pages",
            "inserts through the driver",
            "inserts in one JDBC batch",
        )
            .forEachIndexed { index, name -> report(name, times.map { it[index] }) }
        device.network = Interceptor { it.proceed(it.request()) }
        return device
    }

    private suspend fun load(network: Interceptor?): Double {
        val device = newDevice().apply { if (network != null) this.network = network }
        val store = device.open(driver = OneConnection(device.file))
        val time = millis { store.sync() }
        check(device.value("select count(*) from $table") == "$rows")
        device.close()
        device.file.delete()
        return time
    }

    private fun bare(create: String, fill: (OneConnection) -> Unit): Double {
        val file = File.createTempFile("bare", ".db", Service.directory)
        return OneConnection(file).use { driver ->
            driver.execute(null, create, 0)
            millis { fill(driver) }
        }.also { file.delete() }
    }

    private suspend fun atRest(device: Device) {
        val times = List(21) {
            device.close()
            millis { device.open(driver = OneConnection(device.file)).query(watched) { it.getString(1) } }
        }
        report("opening and a first query", times)
        val before = heap()
        val stores = List(50) { Store.open(OneConnection(device.file), device.options).apply { query(watched) {} } }
        print("$rows rows, heap of an open store: ${(heap() - before) / stores.size / 1024} kB")
        stores.forEach { it.close() }
    }

    private suspend fun latency(device: Device) = coroutineScope {
        val store = device.store
        val copy = File(Service.directory, "copy$rows-${app.collection}.db").also(device.file::copyTo)
        val db = Database(OneConnection(copy))
        val results = Channel<Long>(Channel.UNLIMITED)
        val watcher = launch { store.watch(watched) { it.getString(1) }.collect { results.send(System.nanoTime()) } }
        results.receive()
        val arrived = AtomicLong()
        device.network = Interceptor { chain ->
            chain.proceed(chain.request()).use { it.newBuilder().body(it.body!!.bytes().toResponseBody()).build() }
                .also { arrived.set(System.nanoTime()) }
        }
        val times = List(EDITS) { edit ->
            val bare = millis {
                db.execute(update, listOf("bare $edit"))
                db.query(watched) { it.getString(1) }
            }
            val start = System.nanoTime()
            store.update(table, mapOf("id" to 7), mapOf("title" to "local $edit"))
            val local = (results.receive() - start) / 1e6
            store.sync()
            app.sql("update $table set title = 'pulled $edit' where id = 7")
            store.pull()
            listOf(bare, local, (results.receive() - arrived.get()) / 1e6)
        }
        watcher.cancel()
        listOf("bare update and query", "local write to its watcher", "pulled change to its watcher")
            .forEachIndexed { index, name -> report(name, times.map { it[index] }) }
    }

    private fun newDevice() = app.device("ann${files++}")

    private fun heap(): Long {
        repeat(2) { System.gc() }
        return ManagementFactory.getMemoryMXBean().heapMemoryUsage.used
    }

    private inline fun millis(work: () -> Unit): Double {
        val start = System.nanoTime()
        work()
        return (System.nanoTime() - start) / 1e6
    }

    private fun report(name: String, times: List<Double>) = with(times.sorted()) {
        print("$rows rows, $name: %.2f ms (%.2f to %.2f)".format(this[size / 2], first(), last()))
    }
}
