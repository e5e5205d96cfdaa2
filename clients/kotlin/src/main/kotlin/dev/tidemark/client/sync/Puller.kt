package dev.tidemark.client.sync

import dev.tidemark.client.TidemarkException
import dev.tidemark.client.queue.Queue
import dev.tidemark.client.sqlite.Table
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import java.io.IOException
import java.net.HttpURLConnection.HTTP_GONE

/** The kept transactions that a restore has undone, with the key that opens them. */
internal class Undone(val ids: Set<String>, val keepKey: String)

/** Brings pages from the server into the replica. */
internal class Puller(private val replica: Replica, private val remote: Remote, private val pusher: Pusher) {
    private val turn = Mutex()
    private var described: List<Table>? = null
    private var knowsOfRestore = false

    /** Returns once the replica covers everything that was committed before the call. */
    suspend fun catchUp() = turn.withLock {
        // A run that began before the call may end at an old commit. The one after it cannot.
        if (followToEnd(null).behind) followToEnd(null)
    }

    /** Waits for changes and takes them in, or returns after a while with none. */
    suspend fun poll() {
        val (since, params) = replica.read { pulled.progress }
        // A wait with former params would be for the wrong rows.
        val page = unless({ replica.params.first { it != params } }) {
            orNullIfUnusable { remote.pull(since, params, WAIT_SECONDS) }
        }
        turn.withLock { if (replica.read { pulled.progress.token } == since) followToEnd(page) }
    }

    private suspend fun followToEnd(first: Page?): Page {
        follow(first)?.let { return it }
        repeat(MOST_FRESH_STARTS) {
            // A device that keeps pushing could otherwise stay ahead of every page.
            val amountsWait = replica.read { queue.hasAmountsInDoubt(0) }
            (if (amountsWait) pusher.paused { follow(null) } else follow(null))?.let { return it }
        }
        throw IOException("The server's pages keep failing to fit its tables or its own tokens.")
    }

    /** Reads pages and returns the last, or null if it has to start again from the stored token. */
    private suspend fun follow(first: Page?): Page? = coroutineScope {
        var (since, params) = replica.read { pulled.progress }
        var page = first ?: orNullIfUnusable { remote.pull(since, params) }
        while (page != null) {
            val next = page.next
            // The next page downloads while this one is stored. Its failure must not cut that short.
            val coming = if (page.hasMore) {
                async {
                    runCatching { orNullIfUnusable { remote.pull(next, params) } }
                }
            } else {
                null
            }
            if (!store(page, since)) return@coroutineScope null.also { coming?.cancel() }
            if (coming == null) return@coroutineScope page
            since = next
            page = coming.await().getOrThrow()
        }
        replica.write { pulled.reload() }
        null
    }

    /** False if the page was not stored, or is the last and could not be shown. */
    private suspend fun store(page: Page, since: String?): Boolean {
        val held = replica.read { pulled.shapes }
        fun changesWith(tables: List<Table>) = TableChange.of(page, held, tables, fromNothing = since == null)

        val mayReshape = since == null || page.items.any { it.op == "clear" || it.op == "alter" }
        val changes = described?.takeUnless { mayReshape }?.let(::changesWith)
            ?: changesWith(remote.describe().also { described = it })
            ?: return false
        val undone = if (page.hasMore) null else checkReceipts()
        // The page may be from before the restore, and still hold what was undone. One asked for now cannot be.
        if (undone != null && !knowsOfRestore) {
            knowsOfRestore = true
            return false
        }
        val shown = replica.write { if (pulled.progress.token == since) addPage(page, changes, undone) else null }
        if (shown == true) {
            knowsOfRestore = false
            replica.wipeLog()
        }
        return shown == !page.hasMore
    }

    /**
     * Before a run shows, each queued transaction that it may include must have its answer, or it would show twice. A
     * restore undoes the newest transactions, so the last one that applied tells whether there was one.
     */
    private suspend fun checkReceipts(): Undone? {
        val (clientId, newest, unanswered) = replica.read {
            val inDoubt = queue.all.isNotEmpty() || pulled.progress.reloading
            val sent = queue.unanswered.take(Queue.BATCH_TRANSACTIONS).map { it.id }
            Triple(clientId, if (inDoubt) queue.kept.newestId() else null, sent)
        }
        val asked = (unanswered + listOfNotNull(newest)).ifEmpty { return null }
        val applied = remote.receipts(clientId, asked).applied
        if (newest != null && newest !in applied) {
            val kept = replica.read { queue.kept.ids() }
            return remote.receipts(clientId, kept).let { Undone(kept.toSet() - it.applied, it.keepKey) }
        }
        while (replica.status.value.queued.any { it.id in applied }) {
            if (pusher.pushBatchNow() ==
                Pusher.Step.RESTORED
            ) {
                throw IOException("The database was restored during a pull.")
            }
        }
        return null
    }

    private inline fun orNullIfUnusable(pull: () -> Page) = try {
        pull()
    } catch (refused: TidemarkException) {
        val code = refused.problem?.code ?: throw refused
        if (refused.status == HTTP_GONE ||
            code == "invalid_token" ||
            code == "token_scope_mismatch"
        ) {
            null
        } else {
            throw refused
        }
    }

    private companion object {
        /** Under the 30 seconds after which some proxies drop a silent request. */
        const val WAIT_SECONDS = 25
        const val MOST_FRESH_STARTS = 5
    }
}
