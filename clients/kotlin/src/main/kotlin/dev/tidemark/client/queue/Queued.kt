package dev.tidemark.client.queue

import dev.tidemark.client.Mutation
import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.Row
import dev.tidemark.client.Transaction
import dev.tidemark.client.renamed
import dev.tidemark.client.text
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.JsonNull

/**
 * A transaction, from when it is made until a pull includes it.
 *
 * @property renames by table, the present names of columns that were renamed since it was made
 * @property expects keys that its calls name, by the provisional values that their rows have had since a restore
 */
@Serializable
internal data class Queued(
    val transaction: Transaction,
    val applied: Applied? = null,
    val renames: Map<String, Map<String, String>> = emptyMap(),
    val expects: Row = emptyMap(),
) {
    val id get() = transaction.id
    val mutations get() = transaction.mutations

    fun with(mutations: List<Mutation>) = copy(transaction = transaction.copy(mutations = mutations))

    fun withKeys(chosen: Row) = if (chosen.isEmpty()) {
        this
    } else {
        with(mutations.map { it.mapRows { row -> row.withKeys(chosen) } })
            .copy(expects = expects.filter { (provisional, former) -> chosen[provisional]?.text != former.text })
    }

    fun underPresentNames(mutation: Mutation) =
        renames[mutation.target]?.let { names -> mutation.mapRows { it.renamed(names) } } ?: mutation

    fun renaming(table: String, names: Map<String, String>): Queued {
        if (mutations.none { it.target == table }) return this
        val earlier = renames[table].orEmpty().mapValues { (_, name) -> names[name] ?: name }
        return copy(renames = renames + (table to names + earlier))
    }

    /** The values that the database chose, by the provisional ones that stood for them. */
    fun chosenKeys(): Row = buildMap {
        for (stored in applied?.rows.orEmpty()) {
            val insert = mutations[stored.mutation].takeIf { it.op == Op.INSERT } ?: continue
            for ((column, value) in insert.key) {
                if (ProvisionalKeys.isProvisional(value)) stored.key[column]?.let { put(value.text, it) }
            }
        }
    }

    /** Its changes to rows as they show: as made, or once it has applied, as the database stored them. */
    fun shown(): List<Mutation> {
        val results = applied?.rows.orEmpty().associateBy { it.mutation }
        return withKeys(chosenKeys()).mutations.mapIndexedNotNull { index, made ->
            val mutation = underPresentNames(made)
            val stored = results[index]
            when {
                mutation.op == Op.CALL -> null
                stored?.row == null -> mutation
                else -> mutation.copy(
                    key = if (mutation.op == Op.INSERT) stored.key else mutation.key,
                    values = mutation.values + stored.valuesOf(mutation),
                )
            }
        }
    }
}

@Serializable
internal data class Applied(val version: Long, val rows: List<StoredRow>)

/** The server's row for one mutation. [row] is null if it is gone or hidden. */
@Serializable
internal data class StoredRow(val mutation: Int, val key: Row, val row: Row? = null, val changed: List<String>) {
    /**
     * What the mutation left in the database, with the work of defaults and triggers. A sum is left out, since it holds
     * other people's amounts too, which the device has not seen.
     */
    fun valuesOf(made: Mutation): Row = when {
        row == null -> made.values
        made.op == Op.INSERT -> row
        else -> row.filterKeys { it in made.values || it in changed } - made.add.keys
    }
}

/** Names a row among those of all tables. */
internal data class Address(val table: String, val key: Map<String, String>)

internal fun addressOf(table: String, key: Row) = Address(table, key.mapValues { it.value.text })

internal val Mutation.address get() = addressOf(target, key)

/** An update may change the key. */
internal val Mutation.keyAfter get() = key.mapValues { (column, value) -> values[column] ?: value }

internal fun Mutation.mapRows(change: (Row) -> Row) =
    copy(key = change(key), values = change(values), add = change(add), base = change(base))

/** The update from [seen] to [wanted], if they differ. What it leaves alone neither conflicts nor counts as written. */
internal fun updateOf(table: String, key: Row, seen: Row, wanted: Row): Mutation? {
    val values = wanted.filter { (column, value) -> seen[column] != value }.ifEmpty { return null }
    return Mutation(Op.UPDATE, table, key, values, base = values.mapValues { seen[it.key] ?: JsonNull })
}
