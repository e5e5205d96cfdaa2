package dev.tidemark.client.sync

import dev.tidemark.client.Status.Connection
import dev.tidemark.client.StoreOptions
import dev.tidemark.client.TidemarkException
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.update
import kotlinx.coroutines.launch
import kotlinx.coroutines.selects.select
import kotlinx.coroutines.withTimeoutOrNull
import kotlin.math.pow
import kotlin.random.Random
import kotlin.time.Duration.Companion.seconds

/** Decides when to push and pull, and reports how that last went. */
internal class Syncer(private val replica: Replica, options: StoreOptions) {
    private val remote = Remote(options)
    private val pusher = Pusher(replica, remote, options.onConflict)
    private val puller = Puller(replica, remote, pusher)
    private val status = replica.status
    private val retries = MutableStateFlow(0)

    @Volatile
    private var pushError: Exception? = null

    @Volatile
    private var pullError: Exception? = null

    suspend fun sync() = whileOpen {
        // A pull that finds a restored database queues writes again.
        do {
            push()
            reportPull(puller::catchUp)
        } while (status.value.pending > 0)
        retryNow()
    }

    suspend fun pull() = whileOpen { reportPull(puller::catchUp) }

    suspend fun cancel(id: String) = pusher.cancel(id).also {
        report()
        retryNow()
    }

    suspend fun keepInSync() {
        unless(::awaitClosed) {
            coroutineScope {
                launch {
                    repeatWithBackoff {
                        status.first { it.pending > 0 }
                        push()
                    }
                }
                // A request that waits would say only after its wait that the connection works.
                repeatWithBackoff { lastWorked -> reportPull(if (lastWorked) puller::poll else puller::catchUp) }
            }
        }
    }

    fun retryNow() = retries.update { it + 1 }

    private suspend fun push() {
        val failure = failureOf {
            do {
                val step = pusher.pushBatch()
                if (step == Pusher.Step.RESTORED) reportPull(puller::catchUp)
            } while (step != Pusher.Step.NOTHING_QUEUED)
        }
        pushError = failure
        report()
        if (failure != null) throw failure
    }

    private suspend fun reportPull(pull: suspend () -> Unit) {
        val failure = failureOf(pull)
        if (failure == null && pullError != null) retryNow()
        pullError = failure
        report(if (failure == null) Connection.ONLINE else Connection.OFFLINE)
        if (failure != null) throw failure
    }

    private fun report(connection: Connection? = null) = status.update {
        if (it.pending == 0) pushError = null
        if (it.connection ==
            Connection.CLOSED
        ) {
            it
        } else {
            it.copy(connection = connection ?: it.connection, error = pullError ?: pushError)
        }
    }

    private suspend fun repeatWithBackoff(step: suspend (lastWorked: Boolean) -> Unit) {
        var failures = 0
        var worked = false
        while (true) {
            val retry = retries.value
            val failure = failureOf { step(worked) }
            worked = failure == null
            failures = if (worked) 0 else failures + 1
            if (failure != null) withTimeoutOrNull(pauseAfter(failures, failure)) { retries.first { it != retry } }
        }
    }

    private suspend fun whileOpen(work: suspend () -> Unit) = checkNotNull(unless(::awaitClosed, work)) {
        Replica.CLOSED
    }

    private suspend fun awaitClosed() = status.first { it.connection == Connection.CLOSED }
}

/** Jittered, so that the clients of a server that restarts do not all return together. */
internal fun pauseAfter(failures: Int, failure: Exception) =
    (minOf(30.0, 0.25 * 2.0.pow(failures - 1)) * Random.nextDouble(0.5, 1.0)).seconds +
        ((failure as? TidemarkException)?.retryAfterSeconds ?: 0).seconds

/** The work's result, or null if [interruption] returns first. */
internal suspend fun <T> unless(interruption: suspend () -> Any?, work: suspend () -> T): T? = coroutineScope {
    val rivals = listOf(async { work() }, async { null.also { interruption() } })
    select { rivals.forEach { rival -> rival.onAwait { it } } }.also { rivals.forEach { it.cancel() } }
}

/** A cancelled caller is no failure. A callback of the app's that throws a `CancellationException` is one. */
private suspend fun failureOf(work: suspend () -> Unit): Exception? = try {
    work()
    null
} catch (failure: Exception) {
    currentCoroutineContext().ensureActive()
    failure
}
