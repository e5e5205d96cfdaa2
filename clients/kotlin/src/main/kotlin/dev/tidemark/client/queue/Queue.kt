package dev.tidemark.client.queue

import dev.tidemark.client.Failure
import dev.tidemark.client.Problem
import dev.tidemark.client.Transaction
import dev.tidemark.client.sqlite.Database
import dev.tidemark.client.sqlite.Records
import dev.tidemark.client.sqlite.SyncedTables
import dev.tidemark.client.text
import kotlinx.serialization.json.JsonElement
import java.util.TreeMap

/** What became of a queued transaction. */
internal sealed interface Outcome {
    class Done(val applied: Applied, val keepKey: String) : Outcome

    class Failed(val reason: Failure.Reason, val problem: Problem?) : Outcome

    /** Null drops it. */
    class Replaced(val by: Queued?) : Outcome
}

/** The device's transactions, from when they are made until a pull includes them or their failure is dismissed. */
internal class Queue(db: Database, private val tables: SyncedTables) {
    private val records = Records(db, "queued", Queued.serializer())
    private val failureRecords = Records(db, "failure", Failure.serializer())
    private val byNumber = TreeMap(records.all())
    private val failuresByNumber = TreeMap(failureRecords.all())

    val keys = ProvisionalKeys(db)
    val kept = KeptTransactions(db)

    val all: Collection<Queued> get() = byNumber.values
    val unanswered get() = all.filter { it.applied == null }
    val failures get() = failuresByNumber.values.toList()

    fun add(transaction: Transaction) {
        val number = (byNumber.lastEntry()?.key ?: 0) + 1
        byNumber[number] = Queued(transaction).also { records.add(number, it) }
    }

    fun dismiss(id: String) {
        for (number in failuresByNumber.filterValues { it.transaction.id == id }.keys) {
            failuresByNumber -= number
            failureRecords.remove(number)
        }
    }

    /** Whether it holds a provisional key that, at the head of the queue, nothing can replace any more. */
    fun isOrphan(head: Queued) = Needs(head, tables).awaited.isNotEmpty()

    /**
     * The transactions to push next. One that depends on an earlier one's outcome waits for the next batch, since a
     * body may not change once it has been sent.
     */
    fun nextBatch(): List<Queued> = buildList {
        val touched = HashSet<Address>()
        val inserted = HashSet<Address>()
        var characters = 0
        for (queued in unanswered.take(BATCH_TRANSACTIONS)) {
            val needs = Needs(queued, tables)
            characters += queued.mutations.sumOf { (it.values.values + it.base.values).sumOf { v -> v.text.length } }
            val waits = needs.awaited.isNotEmpty() || needs.anyOf(inserted) || needs.touched.any { it in touched }
            if (isNotEmpty() && (waits || characters > BATCH_CHARACTERS)) break
            touched += needs.touched
            inserted += needs.inserted
            add(queued)
        }
    }

    /** Records outcomes by id, and carries what follows from them into the later transactions. */
    fun settle(outcomes: Map<String, Outcome>) {
        val chosen = HashMap<String, JsonElement>()
        val own = OwnWrites(tables)
        val lost = HashSet<Address>()
        rewrite { queued ->
            if (queued.applied != null) return@rewrite queued
            val needs by lazy { Needs(queued, tables) }
            val outcome = outcomes[queued.id] ?: SKIPPED.takeIf { lost.isNotEmpty() && needs.anyOf(lost) }
            val next = when (outcome) {
                null -> own.rebase(queued.withKeys(chosen))
                is Outcome.Replaced -> outcome.by
                is Outcome.Failed -> null.also { fail(Failure(queued.transaction, outcome.reason, outcome.problem)) }
                is Outcome.Done -> queued.copy(applied = outcome.applied).also {
                    chosen += it.chosenKeys()
                    own.note(it.withKeys(chosen))
                    kept.add(it, outcome.keepKey)
                }
            }
            // What comes after a second insert of a lost key builds on that one.
            if (next == null) {
                lost += needs.inserted
            } else if (lost.isNotEmpty()) {
                lost -= needs.inserted
            }
            next
        }
        keys.remember(chosen)
    }

    /** The server understands former names, so only what is shown has to follow a rename. */
    fun rename(table: String, names: Map<String, String>) = rewrite { it.renaming(table, names) }

    /** An answer's version may be later than its commit, so earlier rows may or may not hold its amounts already. */
    fun hasAmountsInDoubt(version: Long) = all.any { queued ->
        queued.applied != null && queued.applied.version > version && queued.mutations.any { it.add.isNotEmpty() }
    }

    /** Drops the applied transactions that the rows of this version include. */
    fun confirm(version: Long) {
        val before = all.size
        rewrite { queued -> queued.takeUnless { it.applied != null && it.applied.version <= version } }
        if (all.size < before) kept.removeOld()
    }

    /** Puts the kept transactions that a restore has undone at the head of the queue. */
    fun requeue(ids: Set<String>, keepKey: String) {
        val undone = kept.take(ids, keepKey).mapNotNull { (id, queued) ->
            queued ?: null.also { fail(Failure(Transaction(id, emptyList()), Failure.Reason.REJECTED, UNREADABLE)) }
        }
        val renewal = KeyRenewal(tables)
        val head = (byNumber.firstEntry()?.key ?: 0) - undone.size
        val renewed = undone.map(renewal::renew)
        rewrite { if (it.id in ids) null else renewal.renew(it) }
        renewed.forEachIndexed { index, queued ->
            byNumber[head + index] = queued.also { records.add(head + index, it) }
        }
        keys.forget(undone.flatMapTo(HashSet()) { it.chosenKeys().keys })
    }

    /** Visits the transactions in order. Null removes one. */
    private fun rewrite(change: (Queued) -> Queued?) {
        for ((number, queued) in byNumber.toList()) {
            val next = change(queued)
            if (next == null) {
                byNumber -= number
                records.remove(number)
            } else if (next != queued) {
                byNumber[number] = next
                records.replace(number, next)
            }
        }
    }

    private fun fail(failure: Failure) {
        val number = (failuresByNumber.lastEntry()?.key ?: 0) + 1
        failuresByNumber[number] = failure.also { failureRecords.add(number, it) }
    }

    companion object {
        const val BATCH_TRANSACTIONS = 100
        private const val BATCH_CHARACTERS = 500_000

        val SKIPPED = Outcome.Failed(
            Failure.Reason.SKIPPED,
            Problem("conflict", "It needs a row whose insert failed, was cancelled, or was undone by a restore."),
        )
        private val UNREADABLE =
            Problem("conflict", "It applied to another database, and cannot be pushed to this one.")
    }
}
