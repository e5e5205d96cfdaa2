package dev.tidemark.client.queue

import dev.tidemark.client.Mutation
import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.Row
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.sqlite.Records
import dev.tidemark.client.sqlite.SyncedTables
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.JsonNull

/** Mutations worked out in memory, over the rows that [below] gives or else those in the tables. */
internal class Layer(private val tables: SyncedTables, private val below: (Address) -> Slot?) {
    /** Null stands for no row. */
    class Slot(val table: String, val key: Row, val before: Row?, var after: Row? = before)

    val slots = HashMap<Address, Slot>()

    operator fun get(table: String, key: Row) = slot(table, key).after

    fun apply(mutation: Mutation) {
        // A migration may have taken the table or changed its key. The server then says what becomes of the mutation.
        val table = tables[mutation.target]?.table?.takeIf { it.key.toSet() == mutation.key.keys } ?: return
        val slot = slot(table.name, mutation.key)
        val current = slot.after
        slot.after = null
        if (mutation.op == Op.DELETE || (mutation.op == Op.UPDATE && current == null)) return
        val row = (mutation.key + current.orEmpty() + mutation.values).toMutableMap()
        for ((name, amount) in mutation.add) {
            table.columnsByName[name]?.let { row[name] = it.sum(row[name] ?: JsonNull, amount) }
        }
        slot(table.name, mutation.keyAfter).after = table.known(row)
    }

    private fun slot(table: String, key: Row): Slot {
        val address = addressOf(table, key)
        return slots.getOrPut(address) { below(address) ?: Slot(table, key, tables[table]?.get(key)) }
    }
}

/**
 * Keeps the queue's changes in the tables themselves, and the server's version of each such row aside. A view that
 * joined the two would need no such care, but the app's indexes would not serve it.
 */
internal class Overlay(db: Database, private val tables: SyncedTables, queue: Collection<Queued>) {
    @Serializable
    private class Covered(val table: String, val key: Row, val server: Row?)

    private class Cover(val number: Long, var covered: Covered, var shown: Row?)

    private val records = Records(db, "covered", Covered.serializer())
    private val covers = records.all().entries.associateTo(HashMap()) { (number, covered) ->
        addressOf(covered.table, covered.key) to Cover(number, covered, covered.server)
    }
    private var lastNumber = covers.values.maxOfOrNull { it.number } ?: 0

    init {
        for ((address, slot) in replay(queue).slots) covers[address]?.shown = slot.after
    }

    /** For a new transaction, which builds on what shows. */
    fun newLayer() = Layer(tables) { covers[it]?.run { Layer.Slot(covered.table, covered.key, shown) } }

    fun add(layer: Layer) {
        for ((address, slot) in layer.slots) if (slot.after !== slot.before) show(cover(address, slot), slot.after)
    }

    /**
     * Shows this queue over the server's rows. Only rows that differ are written, so that no watcher runs for nothing.
     */
    fun lay(queue: Collection<Queued>) {
        val slots = replay(queue).slots
        uncover(covers.keys - slots.keys)
        for ((address, slot) in slots) show(cover(address, slot), slot.after)
    }

    /** Leaves only the server's rows in the table, until the next [lay]. */
    fun lift(table: String) = uncover(covers.keys.filter { it.table == table })

    /** Takes a pulled row if the queue has changed it. It shows with the next [lay]. */
    fun intercept(table: String, key: Row, row: Row?): Boolean {
        if (covers.isEmpty()) return false
        val cover = covers[addressOf(table, key)] ?: return false
        cover.covered = Covered(table, key, row).also { records.replace(cover.number, it) }
        return true
    }

    private fun replay(queue: Collection<Queued>): Layer {
        val layer = Layer(tables) { covers[it]?.covered?.run { Layer.Slot(table, key, server) } }
        for (queued in queue) queued.shown().forEach(layer::apply)
        return layer
    }

    private fun cover(address: Address, slot: Layer.Slot) = covers.getOrPut(address) {
        Cover(++lastNumber, Covered(slot.table, slot.key, slot.before), slot.before)
            .also { records.add(it.number, it.covered) }
    }

    private fun uncover(addresses: Collection<Address>) {
        for (cover in addresses.mapNotNull(covers::remove)) {
            show(cover, cover.covered.server)
            records.remove(cover.number)
        }
    }

    private fun show(cover: Cover, row: Row?) {
        val table = tables[cover.covered.table]!!.table
        if (row?.let(table::stored) != cover.shown?.let(table::stored)) {
            val target = tables.changing(table.name)
            if (row == null) target.delete(cover.covered.key) else target.put(listOf(row))
        }
        cover.shown = row
    }
}
