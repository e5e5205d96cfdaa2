package dev.tidemark.client

import app.cash.sqldelight.Transacter
import app.cash.sqldelight.db.SqlDriver
import app.cash.sqldelight.driver.jdbc.sqlite.JdbcSqliteDriver
import dev.tidemark.client.StorageException.Reason
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.support.App
import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.Assertions.assertArrayEquals
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import java.io.RandomAccessFile

/** Each test begins with one write in the queue, which must survive. */
class FileTest {
    private val app = App.withNotes()
    private val notes = app.named("#notes")
    private val device = app.device()

    @BeforeEach
    fun queueAWrite(): Unit = runBlocking {
        device.open().sync()
        device.store.insert(notes, mapOf("body" to "queued"))
        device.close()
    }

    @Test
    fun `a full disk fails a write and a pull whole, and both work once there is room`() = runBlocking {
        val store = device.open(driver = device.driver("max_page_count" to "${device.file.length() / 4096 + 5}"))
        val large = "x".repeat(100_000)

        assertFails(Reason.DISK_FULL) { store.insert(notes, mapOf("body" to large)) }
        app.sql("insert into #notes (body) values ('$large')")
        assertFails(Reason.DISK_FULL) { store.pull() }

        assertEquals(Reason.DISK_FULL, (store.status.value.error as StorageException).reason)
        assertEquals("queued", device.value("select body from #notes"))
        store.insert(notes, mapOf("body" to "small"))
        assertEquals(2, store.status.value.pending)
        device.open().sync()
        assertEquals(listOf("5", "6", "100000"), device.rows("select length(body) from #notes order by 1").flatten())
    }

    @Test
    fun `a driver that has lost track of its transaction is not written through`() = runBlocking {
        val real = device.driver()
        var stale: Transacter.Transaction? = null
        val store = device.open(
            driver = object : SqlDriver by real {
                override fun currentTransaction() = stale
            },
        )
        stale = JdbcSqliteDriver(JdbcSqliteDriver.IN_MEMORY).newTransaction().value

        assertFails(Reason.MUST_REOPEN) { store.insert(notes, mapOf("body" to "half")) }
        assertEquals(1, device.open().status.value.pending)
    }

    @Test
    fun `a damaged header is reported, and the file is left alone`() = assertRefusedUntilUndone(Reason.DAMAGED) {
        overwrite(0)
    }

    @Test
    fun `a damaged queue is reported, and not taken for an empty one`() = assertRefusedUntilUndone(Reason.DAMAGED) {
        overwrite(startOf("tidemark_record"))
    }

    @Test
    fun `a garbled transaction is reported`() = assertRefusedUntilUndone(Reason.DAMAGED) {
        device.driver().execute(null, "update tidemark_record set part = substr(part, 9) where kind = 'queued'", 0)
    }

    @Test
    fun `a newer format is refused`() = assertRefusedUntilUndone(Reason.NEWER_FORMAT) {
        device.driver().execute(null, "update tidemark_store set format = format + 1", 0)
    }

    @Test
    fun `a damaged table fails its queries, and the queue can still be read`() = runBlocking {
        overwrite(startOf(notes))
        val store = device.open()

        assertFails(Reason.DAMAGED) { device.rows("select body from #notes") }
        assertEquals("queued", store.status.value.queued.single().mutations.single().values.getValue("body").text)
    }

    @Test
    fun `another user cannot open the file`() = runBlocking {
        assertFails(Reason.OTHER_OWNER) { device.open(device.options.copy(user = "bob")) }
        assertEquals(1, device.open().status.value.pending)
    }

    @Test
    fun `of two stores on one file, the later writer goes on with all writes`() = runBlocking {
        val (first, second) = List(2) { Store.open(device.driver(), device.options) }
        first.insert(notes, mapOf("body" to "first"))
        second.insert(notes, mapOf("body" to "second"))

        assertFails(Reason.OPENED_TWICE) { first.insert(notes, mapOf("body" to "refused")) }
        second.sync()
        assertEquals(listOf("queued", "first", "second"), app.sql("select body from #notes order by id").flatten())
    }

    private fun assertRefusedUntilUndone(reason: Reason, harm: () -> Unit) = runBlocking {
        val sound = device.file.readBytes()
        harm()
        val harmed = device.file.readBytes()

        assertFails(reason) { device.open() }

        assertArrayEquals(harmed, device.file.readBytes())
        device.file.writeBytes(sound)
        assertEquals(1, device.open().status.value.pending)
    }

    private inline fun assertFails(reason: Reason, work: () -> Unit) =
        assertEquals(reason, assertThrows<StorageException> { work() }.reason)

    private fun startOf(table: String) = Database(device.driver())
        .query("select rootpage from sqlite_master where name = ?", listOf(table)) { (it.getLong(0)!! - 1) * 4096 }
        .single()

    private fun overwrite(position: Long) = RandomAccessFile(device.file, "rw").use {
        it.seek(position)
        it.write(ByteArray(64) { 0x55 })
    }
}
