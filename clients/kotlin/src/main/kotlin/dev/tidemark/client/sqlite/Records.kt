package dev.tidemark.client.sqlite

import dev.tidemark.client.StorageException
import dev.tidemark.client.json
import kotlinx.serialization.KSerializer
import kotlinx.serialization.SerializationException
import okio.Buffer

/** Numbered values of one kind, as the store keeps all that is not a synced row. */
internal class Records<T>(private val db: Database, private val kind: String, private val serializer: KSerializer<T>) {
    /** In parts, since Android cannot read a row of over 2 MB back, and a queued photo is larger. */
    fun add(number: Long, value: T) {
        val bytes = json.encodeToString(serializer, value).toByteArray()
        for (start in bytes.indices step PART_BYTES) {
            val part = bytes.copyOfRange(start, minOf(bytes.size, start + PART_BYTES))
            db.execute("insert into tidemark_record values (?, ?, ?, ?)", listOf(kind, number, start, part))
        }
    }

    fun replace(number: Long, value: T) {
        remove(number)
        add(number, value)
    }

    fun remove(number: Long) =
        db.execute("delete from tidemark_record where kind = ? and number = ?", listOf(kind, number))

    fun clear() = db.execute("delete from tidemark_record where kind = ?", listOf(kind))

    fun get(number: Long): T? = between(number, number)[number]

    fun all(): Map<Long, T> = between(Long.MIN_VALUE, Long.MAX_VALUE)

    private fun between(first: Long, last: Long): Map<Long, T> {
        val bodies = LinkedHashMap<Long, Buffer>()
        db.query(
            "select number, part from tidemark_record where kind = ? and number between ? and ? order by number, start",
            listOf(kind, first, last),
        ) { bodies.getOrPut(it.getLong(0)!!, ::Buffer).write(it.getBytes(1)!!) }
        try {
            return bodies.mapValues { json.decodeFromString(serializer, it.value.readUtf8()) }
        } catch (unreadable: SerializationException) {
            throw StorageException(StorageException.Reason.DAMAGED, unreadable)
        }
    }

    companion object {
        private const val PART_BYTES = 500_000

        const val CREATE = "create table tidemark_record (kind text, number int, start int, part blob not null, " +
            "primary key (kind, number, start)) without rowid"
    }
}

/** A single record, which is read once and written when it changes. */
internal class Saved<T>(db: Database, kind: String, serializer: KSerializer<T>, initial: T) {
    private val records = Records(db, kind, serializer)

    var value: T = records.get(0) ?: initial
        set(next) {
            if (next != field) records.replace(0, next)
            field = next
        }
}
