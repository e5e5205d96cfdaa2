package dev.tidemark.client.sync

import dev.tidemark.client.Mutation
import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.Problem
import dev.tidemark.client.Row
import dev.tidemark.client.Transaction
import dev.tidemark.client.queue.Address
import dev.tidemark.client.queue.ProvisionalKeys
import dev.tidemark.client.queue.StoredRow
import dev.tidemark.client.queue.address
import dev.tidemark.client.queue.provisional
import dev.tidemark.client.sqlite.Table
import dev.tidemark.client.text
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.JsonNull

@Serializable
internal class Page(
    val items: List<Item>,
    val next: String,
    val hasMore: Boolean,
    val version: Long = 0,
    val behind: Boolean = false,
)

@Serializable
internal class Item(
    val table: String,
    val op: String,
    val key: Row? = null,
    val row: Row? = null,
    val tooLarge: Boolean = false,
    val drop: List<String> = emptyList(),
    val rename: Map<String, String> = emptyMap(),
    val set: Row = emptyMap(),
)

@Serializable
internal class Description(val tables: List<Table>)

@Serializable
internal class ReceiptsRequest(val clientId: String, val ids: List<String>)

@Serializable
internal class Receipts(val applied: Set<String>, val keepKey: String)

@Serializable
internal class PushRequest(val collection: String, val clientId: String, val transactions: List<SentTransaction>)

@Serializable
internal class PushResponse(val results: List<PushResult>, val keepKey: String)

@Serializable
internal class PushResult(
    val id: String,
    val status: String,
    val version: Long = 0,
    val rows: List<StoredRow>,
    val problem: Problem? = null,
)

@Serializable
internal class SentTransaction(val id: String, val mutations: List<SentMutation>, val dependsOn: List<String>)

@Serializable
internal class SentMutation(
    val op: Op,
    val table: String? = null,
    val function: String? = null,
    val key: Row = emptyMap(),
    val values: Row = emptyMap(),
    val args: Row = emptyMap(),
    val add: Row = emptyMap(),
    val base: Row = emptyMap(),
    val ref: String? = null,
    val refs: Map<String, String> = emptyMap(),
)

/** Provisional keys become `ref` and `refs`. Those of earlier transactions have been replaced by now. */
internal fun Transaction.toSent(after: String?): SentTransaction {
    val refsByRow = HashMap<Address, String>()
    val refsByValue = HashMap<String, String>()

    fun Row.refs() = filterValues(ProvisionalKeys::isProvisional).mapValues { refsByValue.getValue(it.value.text) }

    fun Mutation.toSent(index: Int): SentMutation {
        val refs = values.refs()
        val plain = values - refs.keys
        // A base cannot name a ref, and the server does not compare what the same transaction has written.
        val seen = base.mapValues { (_, value) -> if (ProvisionalKeys.isProvisional(value)) JsonNull else value }
        return when (op) {
            Op.CALL -> SentMutation(op, function = target, args = plain, refs = refs)
            Op.INSERT -> {
                val ref = if (key.provisional.isEmpty()) null else "$id.$index"
                if (ref != null) refsByRow[address] = ref
                for (value in key.provisional) refsByValue.getOrPut(value) { ref!! }
                SentMutation(op, target, values = plain, ref = ref, refs = refs)
            }
            else -> {
                val ref = refsByRow[address]
                val keyRefs = if (ref == null) key.refs() else emptyMap()
                val given = if (ref == null) key - keyRefs.keys else emptyMap()
                SentMutation(op, target, null, given, plain, add = add, base = seen, ref = ref, refs = refs + keyRefs)
            }
        }
    }
    return SentTransaction(id, mutations.mapIndexed { index, mutation -> mutation.toSent(index) }, listOfNotNull(after))
}
