package dev.tidemark.client.queue

import dev.tidemark.client.Mutation
import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.Row
import dev.tidemark.client.sqlite.Reference
import dev.tidemark.client.sqlite.SyncedTables
import dev.tidemark.client.text
import kotlinx.serialization.json.JsonElement

/** Makes the keys of undone inserts provisional again, since the restored database may give them to other rows. */
internal class KeyRenewal(private val tables: SyncedTables) {
    private val renewedKeys = HashMap<Address, Row>()
    private val formerValues = HashMap<String, JsonElement>()

    /** Call it for the undone transactions and then for the queued ones, in order. */
    fun renew(queued: Queued): Queued {
        val chosen = queued.chosenKeys()
        val arguments = queued.mutations.filter { it.op == Op.CALL }.flatMap { it.values.values }.map { it.text }
        val expects = queued.expects + formerValues.filterValues { it.text in arguments }
        formerValues += chosen
        val mutations = queued.mutations.map { mutation ->
            renew(mutation, queued.renames[mutation.target].orEmpty()).also {
                if (it.op == Op.INSERT && it.key.provisional.isNotEmpty()) {
                    renewedKeys[addressOf(it.target, mutation.key.withKeys(chosen))] = it.key
                }
            }
        }
        return queued.with(mutations).copy(applied = null, expects = expects)
    }

    private fun renew(mutation: Mutation, presentNames: Map<String, String>): Mutation {
        val table = tables[mutation.target]?.table?.takeIf { mutation.op != Op.CALL } ?: return mutation
        val formerNames = presentNames.entries.associate { it.value to it.key }
        val links = table.references + Reference(table.key, table.name, table.key)
        fun renewed(row: Row): Row = row + links.flatMap { link ->
            val columns = link.columns.map { formerNames[it] ?: it }
            val named = link.key.zip(columns.mapNotNull { row[it] ?: mutation.key[it] }).toMap()
            val key = renewedKeys[addressOf(link.table, named)] ?: return@flatMap emptyList()
            columns.zip(link.key.map(key::getValue)).filter { it.first in row }
        }
        return mutation.copy(
            key = renewed(mutation.key),
            values = renewed(mutation.values),
            base = renewed(mutation.base),
        )
    }
}
