package dev.tidemark.client

/**
 * @property loaded the first load has ended, in this run of the app or an earlier one
 * @property received rows received and not shown yet: the progress of a first load, a reload or a long catch-up
 * @property queued the transactions that the server has not answered for, oldest first
 * @property tooLarge rows that exist, but are missing from their tables because the server cannot send them
 * @property error why pulling or pushing is failing, until it works again
 */
data class Status(
    val connection: Connection = Connection.CONNECTING,
    val loaded: Boolean = false,
    val received: Long = 0,
    val queued: List<Transaction> = emptyList(),
    val failures: List<Failure> = emptyList(),
    val tooLarge: List<RowName> = emptyList(),
    val error: Exception? = null,
) {
    val pending get() = queued.size

    enum class Connection {
        CONNECTING,
        ONLINE,

        /** The last pull failed. */
        OFFLINE,
        CLOSED,
    }
}
