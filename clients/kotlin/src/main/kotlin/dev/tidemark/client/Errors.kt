package dev.tidemark.client

import kotlinx.serialization.Serializable
import java.io.IOException

/** Why the server refused something. Branch on [code]. */
@Serializable
data class Problem(val code: String, val detail: String = "", val hint: String? = null)

/** The server answered with an error. [problem] is null if a proxy gave the answer. */
class TidemarkException(val status: Int, val problem: Problem?, val retryAfterSeconds: Long = 0) :
    IOException(listOfNotNull("Tidemark answered $status.", problem?.detail, problem?.hint).joinToString(" "))

/** The store's file cannot be used. It has been left as it was, with its queue. */
class StorageException(val reason: Reason, cause: Throwable? = null) : IOException(reason.message, cause) {
    enum class Reason(internal val message: String) {
        DISK_FULL("The disk is full, so the change was not saved. Earlier writes are still queued."),
        DAMAGED("The store's file is damaged. Deleting it loses the writes that have not been pushed."),
        NEWER_FORMAT("A newer version of the library wrote the store's file. Update the app."),
        MUST_REOPEN("An earlier commit failed, as on a full disk. Close the store and open it with a new driver."),
        OTHER_OWNER("The file belongs to another user or collection. Give each its own file."),
        OPENED_TWICE("Another Store has written to this file. Share one Store, also with background work."),
    }
}
