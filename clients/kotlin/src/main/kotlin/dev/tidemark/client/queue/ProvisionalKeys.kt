package dev.tidemark.client.queue

import dev.tidemark.client.Row
import dev.tidemark.client.RowSerializer
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.sqlite.Saved
import dev.tidemark.client.text
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonPrimitive

/**
 * Stands in for keys that the database has yet to choose. They are numbers, so that an app can read any key as a
 * `Long`, from a narrow range far below what sequences give.
 */
internal class ProvisionalKeys(db: Database) {
    private val chosen = Saved(db, "keys", RowSerializer, emptyMap())
    private var last = (RANGE.first..RANGE.last - ROOM_TO_COUNT).random()

    fun next() = JsonPrimitive(++last)

    /** A screen may hold a provisional key for a while after its row got a real one. */
    fun current(row: Row) = row.withKeys(chosen.value)

    fun remember(keys: Row) {
        if (keys.isNotEmpty()) chosen.value = (chosen.value + keys).toList().takeLast(REMEMBERED).toMap()
    }

    fun forget(provisional: Set<String>) {
        chosen.value -= provisional
    }

    companion object {
        private val RANGE = -9_000_000_000_000_000..-8_999_900_000_000_000
        private const val ROOM_TO_COUNT = 1_000_000_000
        private const val REMEMBERED = 1000

        fun isProvisional(value: JsonElement) =
            value is JsonPrimitive && value.content.startsWith('-') && (value.content.toLongOrNull() ?: 0) in RANGE
    }
}

/** [chosen] has the real values by the text of the provisional ones. */
internal fun Row.withKeys(chosen: Row): Row =
    mapValues { (_, value) -> if (ProvisionalKeys.isProvisional(value)) chosen[value.text] ?: value else value }

internal val Row.provisional get() = values.filter(ProvisionalKeys::isProvisional).map { it.text }
