package dev.tidemark.client.sync

import dev.tidemark.client.Conflict
import dev.tidemark.client.Failure.Reason
import dev.tidemark.client.Mutation
import dev.tidemark.client.Mutation.Op
import dev.tidemark.client.Resolution
import dev.tidemark.client.Row
import dev.tidemark.client.TidemarkException
import dev.tidemark.client.Transaction
import dev.tidemark.client.jsonOf
import dev.tidemark.client.queue.Applied
import dev.tidemark.client.queue.Outcome
import dev.tidemark.client.queue.Queue
import dev.tidemark.client.queue.Queued
import dev.tidemark.client.queue.updateOf
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE
import java.net.HttpURLConnection.HTTP_UNAVAILABLE

/** Sends the queue to the server, in order, and records what became of each transaction. */
internal class Pusher(
    private val replica: Replica,
    private val remote: Remote,
    private val onConflict: suspend (Conflict) -> Resolution?,
) {
    enum class Step {
        NOTHING_QUEUED,
        ANSWERED,

        /** Nothing can apply until a pull has queued the undone transactions again. */
        RESTORED,
    }

    private val gate = Mutex()
    private val turn = Mutex()

    suspend fun pushBatch() = paused(::pushBatchNow)

    /** Keeps [pushBatch] waiting meanwhile. */
    suspend fun <T> paused(work: suspend () -> T) = gate.withLock { work() }

    suspend fun pushBatchNow(): Step = turn.withLock {
        val batch = replica.read { queue.nextBatch() }
        when {
            batch.isEmpty() -> Step.NOTHING_QUEUED
            replica.read { queue.isOrphan(batch.first()) } -> record(mapOf(batch.first().id to Queue.SKIPPED))
            else -> send(batch)
        }
    }

    /** Waits for a push that is on its way, and returns false if that has answered for the transaction. */
    suspend fun cancel(id: String) = turn.withLock {
        replica.write {
            queue.unanswered.any { it.id == id }.also { if (it) settle(mapOf(id to Outcome.Replaced(null))) }
        }
    }

    private suspend fun send(batch: List<Queued>): Step {
        val (clientId, after) = replica.read { clientId to queue.kept.newestId() }
        val response = try {
            remote.push(clientId, batch.map { it.transaction.toSent(after) })
        } catch (refused: TidemarkException) {
            if (refused.status != HTTP_ENTITY_TOO_LARGE && refused.problem?.code != "invalid_request") throw refused
            // One transaction that can never be sent must not hold up the others for good.
            if (batch.size == 1) return record(mapOf(batch[0].id to Outcome.Failed(Reason.REJECTED, refused.problem)))
            return if (batch.all { send(listOf(it)) == Step.ANSWERED }) Step.ANSWERED else Step.RESTORED
        }
        val results = response.results
        val restored = after != null &&
            results.any { it.status == "skipped" } &&
            after !in remote.receipts(clientId, listOf(after)).applied
        if (restored) return Step.RESTORED

        record(results.mapNotNull { result -> outcomeOf(result, response.keepKey)?.let { result.id to it } }.toMap())
        // After the others, since the app may ask its user.
        for (result in results.filter { it.status == "conflict" }) {
            val queued = batch.first { it.id == result.id }
            record(mapOf(result.id to (resolve(queued, result) ?: Outcome.Failed(Reason.CONFLICT, result.problem))))
        }
        val unsettled = results.find { it.status != "conflict" && outcomeOf(it, response.keepKey) == null }
        if (unsettled != null) throw TidemarkException(HTTP_UNAVAILABLE, unsettled.problem)
        return Step.ANSWERED
    }

    private fun outcomeOf(result: PushResult, keepKey: String) = when (result.status) {
        "applied" -> Outcome.Done(Applied(result.version, result.rows), keepKey)
        "rejected" -> Outcome.Failed(Reason.REJECTED, result.problem)
        "skipped" -> Outcome.Failed(Reason.SKIPPED, result.problem)
        else -> null
    }

    /** Null if the transaction fails. */
    private suspend fun resolve(queued: Queued, result: PushResult): Outcome? {
        val (index, _, server) = result.rows.singleOrNull() ?: return null
        val mutation = queued.underPresentNames(queued.mutations[index])
        val resolution = onConflict(Conflict(mutation, server)) ?: return null
        if (resolution == Resolution.Server) return Outcome.Replaced(null)
        // A taken key is somebody else's row. A missing column was renamed, so no base made from this row would match.
        if (server == null || mutation.op == Op.INSERT || !server.keys.containsAll(mutation.values.keys)) return null
        val redone = redo(mutation, resolution, server)
        if (redone == mutation) return null
        val mutations = queued.mutations.mapIndexedNotNull { i, other ->
            if (i == index) redone else queued.underPresentNames(other)
        }
        return Outcome.Replaced(if (mutations.isEmpty()) null else Queued(Transaction(newId(), mutations)))
    }

    private fun redo(mutation: Mutation, resolution: Resolution, server: Row): Mutation? {
        if (mutation.op == Op.DELETE && resolution == Resolution.Mine) return mutation.copy(base = server)
        val wanted = if (resolution is Resolution.Values) jsonOf(resolution.values) else mutation.values
        return updateOf(mutation.target, mutation.key, server, wanted)
    }

    private suspend fun record(outcomes: Map<String, Outcome>): Step {
        if (outcomes.isNotEmpty()) replica.write { settle(outcomes) }
        return Step.ANSWERED
    }
}
