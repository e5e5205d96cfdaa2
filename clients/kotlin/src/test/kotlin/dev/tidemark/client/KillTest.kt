package dev.tidemark.client

import app.cash.sqldelight.driver.jdbc.sqlite.JdbcSqliteDriver
import dev.tidemark.client.support.App
import dev.tidemark.client.support.Service
import dev.tidemark.client.support.java
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import kotlin.random.Random

class KillTest {
    @Test
    fun `a process that is killed while it writes, pushes and pulls loses and doubles nothing`() = runBlocking {
        val app = App.withNotes()
        val device = app.device()
        val random = Random(Integer.getInteger("fuzz.seed", 1))
        device.open().sync()
        var total = 0

        repeat(Integer.getInteger("kills", 3)) {
            device.close()
            val arguments = listOf(Service.url, app.named("#x").dropLast(1), device.file.path, Service.jwt("ann"))
            val options = listOf("-Dorg.sqlite.tmpdir=${Service.directory}")
            val main = listOf("-cp", System.getProperty("java.class.path"), BusyApp::class.java.name)
            val process = ProcessBuilder(java + options + main + arguments).redirectErrorStream(true).start()
            val lines = process.inputStream.bufferedReader().lineSequence().iterator()
            var acknowledged = total
            fun readLine() = lines.next().toIntOrNull()?.let { acknowledged = it }
            val enough = total + random.nextInt(10, 40)
            while (acknowledged < enough) readLine()
            // Not a wait for anything: it spreads the kills over the steps of a write.
            Thread.sleep(random.nextLong(20))
            process.toHandle().destroyForcibly()
            process.waitFor()
            while (lines.hasNext()) readLine()

            device.open()
            total = device.value("select count(*) from #notes")!!.toInt()
            assertTrue(total - acknowledged in 0..1, "$acknowledged writes had returned, and $total show")
        }

        device.store.sync()
        assertEquals((1..total).map { "$it" }, app.sql("select body from #notes order by id").flatten())
        assertEquals("$total", app.sql("select total from #counter").single().single())
        assertEquals("$total", device.value("select total from #counter"))
        assertEquals(emptyList<Failure>(), device.store.status.value.failures)
    }
}

/** Writes without end, and prints the number of each write that has returned. */
object BusyApp {
    @JvmStatic
    fun main(arguments: Array<String>): Unit = runBlocking {
        val (url, prefix, file, jwt) = arguments
        val store = Store.open(JdbcSqliteDriver("jdbc:sqlite:$file"), StoreOptions(url, "${prefix}app", "ann", { jwt }))
        store.pull()
        launch { store.keepInSync() }
        var number = store.query("select count(*) from ${prefix}notes") { it.getLong(0)!! }.single()
        while (true) {
            number++
            store.transact {
                insert("${prefix}notes", mapOf("body" to "$number"))
                add("${prefix}counter", mapOf("id" to 1), mapOf("total" to 1))
            }
            println(number)
        }
    }
}
