package dev.tidemark.client.queue

import dev.tidemark.client.json
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.sqlite.Records
import kotlinx.serialization.builtins.serializer
import java.security.SecureRandom
import java.util.Base64
import java.util.concurrent.TimeUnit
import javax.crypto.AEADBadTagException
import javax.crypto.Cipher
import javax.crypto.spec.GCMParameterSpec
import javax.crypto.spec.SecretKeySpec

/**
 * Applied transactions, in case a restore undoes them. They may hold values of rows that the user has since lost, so
 * they are encrypted with a key that only the server has.
 */
internal class KeptTransactions(private val db: Database) {
    private val bodies = Records(db, "kept", String.serializer())

    /** The server forgets receipts in time, and an older transaction would then pass for undone. */
    private val oldest get() = System.currentTimeMillis() - TimeUnit.DAYS.toMillis(DAYS)

    fun newestId() = ids("desc limit 1").firstOrNull()

    fun ids() = ids("asc")

    fun add(queued: Queued, keepKey: String) {
        db.execute(
            "insert into tidemark_kept (id, applied_at) values (?, ?)",
            listOf(queued.id, System.currentTimeMillis()),
        )
        val nonce = ByteArray(NONCE_BYTES).also(random::nextBytes)
        // Of the answer, only the keys are needed again.
        val brief = queued.copy(applied = queued.applied?.run { copy(rows = rows.map { it.copy(row = null) }) })
        val sealed = cipher(Cipher.ENCRYPT_MODE, keepKey, nonce).doFinal(json.encodeToString(brief).toByteArray())
        val number = db.query("select max(number) from tidemark_kept") { it.getLong(0)!! }.single()
        bodies.add(number, Base64.getEncoder().encodeToString(nonce + sealed))
    }

    /** Removes those transactions and returns them in order, with null for one that this key does not open. */
    fun take(ids: Set<String>, keepKey: String): List<Pair<String, Queued?>> =
        db.query("select number, id from tidemark_kept order by number") { it.getLong(0)!! to it.getString(1)!! }
            .filter { (_, id) -> id in ids }
            .map { (number, id) -> id to bodies.get(number)?.let { open(it, keepKey) }.also { remove(number) } }

    fun removeOld() =
        db.query("select number from tidemark_kept where applied_at < ?", listOf(oldest)) { it.getLong(0)!! }
            .forEach(::remove)

    private fun ids(order: String) = db.query(
        "select id from tidemark_kept not indexed where applied_at >= ? order by number $order",
        listOf(oldest),
    ) {
        it.getString(0)!!
    }

    private fun remove(number: Long) {
        db.execute("delete from tidemark_kept where number = ?", listOf(number))
        bodies.remove(number)
    }

    private fun open(body: String, keepKey: String): Queued? = try {
        val bytes = Base64.getDecoder().decode(body)
        val cipher = cipher(Cipher.DECRYPT_MODE, keepKey, bytes.copyOf(NONCE_BYTES))
        json.decodeFromString<Queued>(cipher.doFinal(bytes, NONCE_BYTES, bytes.size - NONCE_BYTES).decodeToString())
    } catch (_: AEADBadTagException) {
        null
    }

    private fun cipher(mode: Int, key: String, nonce: ByteArray) = Cipher.getInstance("AES/GCM/NoPadding").apply {
        init(mode, SecretKeySpec(Base64.getDecoder().decode(key), "AES"), GCMParameterSpec(TAG_BITS, nonce))
    }

    companion object {
        private const val DAYS = 30L
        private const val NONCE_BYTES = 12
        private const val TAG_BITS = 128
        private val random = SecureRandom()

        val CREATE = listOf(
            "create table tidemark_kept (number integer primary key, id text not null, applied_at int not null)",
            "create index tidemark_kept_age on tidemark_kept (applied_at)",
        )
    }
}
