package dev.tidemark.client

import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.queue.Layer
import dev.tidemark.client.queue.ProvisionalKeys
import dev.tidemark.client.queue.updateOf
import dev.tidemark.client.sqlite.SyncedTables
import dev.tidemark.client.sqlite.Table
import kotlinx.serialization.json.JsonNull

/**
 * Collects the changes of one transaction. A table is named `orders` or `public.orders`. A `key` is any map that has
 * the key's columns, such as the row that [insert] returned.
 */
class Writer internal constructor(
    private val tables: SyncedTables,
    private val keys: ProvisionalKeys,
    private val layer: Layer,
) {
    internal val mutations = mutableListOf<Mutation>()

    /** Returns the row. Where the database will choose the key, it has a provisional one to refer to it by. */
    fun insert(table: String, values: Map<String, Any?>): Row = with(tables.require(table)) {
        val given = read(values).filterNot { (column, value) -> column in key && value == JsonNull }
        val newKey = key.associateWith { given[it] ?: column(it).accept(keys.next()) }
        require(layer[name, newKey] == null) { "$name already has a row with the key $newKey." }
        change(Mutation(Op.INSERT, name, newKey, given))
        newKey + given
    }

    fun update(table: String, key: Map<String, Any?>, values: Map<String, Any?>) {
        val target = tables.require(table)
        val found = target.keyIn(key)
        updateOf(target.name, found, existing(target, found), target.read(values))?.let(::change)
    }

    /** Adds to numeric columns. Unlike an update, it merges with what others add meanwhile. */
    fun add(table: String, key: Map<String, Any?>, amounts: Map<String, Number>) {
        val target = tables.require(table)
        val found = target.keyIn(key)
        existing(target, found)
        val add = target.read(amounts).onEach { (column, amount) ->
            require(target.column(column).isNumber) { "$column of ${target.name} is not a number." }
            require(amount.text.toBigDecimalOrNull() != null) { "The amount to add to $column is not finite." }
        }
        if (add.isNotEmpty()) change(Mutation(Op.UPDATE, target.name, found, add = add))
    }

    fun delete(table: String, key: Map<String, Any?>) {
        val target = tables.require(table)
        val found = target.keyIn(key)
        layer[target.name, found]?.let { change(Mutation(Op.DELETE, target.name, found, base = it)) }
    }

    /** Calls a SQL function that the collection lists. What it does shows once it has been pushed and pulled. */
    fun call(function: String, arguments: Map<String, Any?> = emptyMap()) {
        mutations += Mutation(Op.CALL, function, values = keys.current(jsonOf(arguments)))
    }

    /** The row as it shows now, with this transaction's changes so far. */
    fun get(table: String, key: Map<String, Any?>): Row? = with(tables.require(table)) { layer[name, keyIn(key)] }

    private fun existing(table: Table, key: Row) =
        requireNotNull(layer[table.name, key]) { "${table.name} has no row with the key $key." }

    private fun Table.keyIn(values: Map<String, Any?>) =
        read(key.associateWith { requireNotNull(values[it]) { "The key of $name needs the column $it." } })

    private fun Table.read(values: Map<String, Any?>) =
        keys.current(jsonOf(values)).mapValues { (name, value) -> column(name).accept(value) }

    private fun change(mutation: Mutation) {
        layer.apply(mutation)
        mutations += mutation
    }
}
