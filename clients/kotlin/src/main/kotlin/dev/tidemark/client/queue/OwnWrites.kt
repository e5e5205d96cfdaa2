package dev.tidemark.client.queue

import dev.tidemark.client.Mutation
import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.Row
import dev.tidemark.client.sqlite.SyncedTables

/** Keeps a later edit from conflicting with what defaults and triggers made of the device's own earlier one. */
internal class OwnWrites(private val tables: SyncedTables) {
    private class Written(val sent: Row, var stored: Row)

    private val rows = HashMap<Address, Written>()

    /** Takes a transaction that has applied, with its real keys. */
    fun note(queued: Queued) {
        for (result in queued.applied?.rows.orEmpty()) {
            val mutation = queued.underPresentNames(queued.mutations[result.mutation])
            val address = addressOf(mutation.target, mutation.keyAfter)
            val earlier = rows[address]
            val stored = earlier?.stored.orEmpty() + result.valuesOf(mutation) - mutation.add.keys
            val known = tables[mutation.target]?.table?.known(stored) ?: continue
            rows[address] = Written(earlier?.sent.orEmpty() + mutation.values, known)
        }
    }

    /** Call it for the later transactions, in order. */
    fun rebase(queued: Queued) = if (rows.isEmpty()) {
        queued
    } else {
        queued.with(
            queued.mutations.map {
                rebase(it, queued.renames[it.target].orEmpty())
            },
        )
    }

    private fun rebase(mutation: Mutation, presentNames: Map<String, String>): Mutation {
        val own = rows[mutation.address] ?: return mutation
        val formerNames = presentNames.entries.associate { it.value to it.key }
        val base = mutation.base.toMutableMap()
        for ((column, value) in own.stored) {
            val name = formerNames[column] ?: column
            if (mutation.op == Op.UPDATE && name !in mutation.values) continue
            // A value that came out of a conflict's merge is one that the later edit has not seen.
            if (column !in own.sent || own.sent[column] == base[name]) base[name] = value
            // Edits after this one build on its values instead.
            own.stored -= column
        }
        return if (mutation.op == Op.INSERT) mutation else mutation.copy(base = base)
    }
}
