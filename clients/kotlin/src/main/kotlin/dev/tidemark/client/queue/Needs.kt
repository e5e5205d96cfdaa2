package dev.tidemark.client.queue

import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.sqlite.SyncedTables
import dev.tidemark.client.text

/** How one transaction bears on the others in the queue. */
internal class Needs(queued: Queued, tables: SyncedTables) {
    val inserted = LinkedHashSet<Address>()
    val touched = HashSet<Address>()

    /** Provisional keys that other transactions made. */
    val awaited = queued.expects.keys.toHashSet()

    private val needed = HashSet<Address>()
    private val calls = mutableListOf<Set<String>>()

    init {
        val made = HashSet<String>()
        for (mutation in queued.mutations.map(queued::underPresentNames)) {
            if (mutation.op == Op.INSERT) made += (mutation.key - mutation.values.keys).provisional
            awaited += (mutation.key.provisional + mutation.values.provisional) - made
            if (mutation.op == Op.CALL) {
                calls += mutation.values.values.mapTo(HashSet()) { it.text }
                continue
            }
            val row = mutation.key + mutation.values
            val parents = tables[mutation.target]?.table?.references.orEmpty()
                .filter { row.keys.containsAll(it.columns) }
                .map { addressOf(it.table, it.key.zip(it.columns.map(row::getValue)).toMap()) }
            if (mutation.op == Op.INSERT) inserted += mutation.address
            needed += (parents + mutation.address).filter { it !in inserted }
            touched += listOf(mutation.address, addressOf(mutation.target, mutation.keyAfter))
        }
    }

    /**
     * Nothing says what a function's arguments mean, and a call on a stranger's row is worse than one that is skipped.
     */
    fun anyOf(rows: Set<Address>) =
        needed.any { it in rows } || calls.any { arguments -> rows.any { arguments.containsAll(it.key.values) } }
}
