package dev.tidemark.client

import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable

/** Changes that apply together or not at all. */
@Serializable
data class Transaction(val id: String, val mutations: List<Mutation>)

/**
 * @property target the table's qualified name, or the function's
 * @property values the columns written, or a call's arguments
 * @property base what the user saw when they made the change
 */
@Serializable
data class Mutation(
    val op: Op,
    val target: String,
    val key: Row = emptyMap(),
    val values: Row = emptyMap(),
    val add: Row = emptyMap(),
    val base: Row = emptyMap(),
) {
    @Serializable
    enum class Op {
        @SerialName("insert")
        INSERT,

        @SerialName("update")
        UPDATE,

        @SerialName("delete")
        DELETE,

        @SerialName("call")
        CALL,
    }
}

/** A transaction that did not apply. It has been undone on the device, and is listed until it is dismissed. */
@Serializable
data class Failure(val transaction: Transaction, val status: Reason, val problem: Problem? = null) {
    enum class Reason {
        CONFLICT,
        REJECTED,

        /** It needs a row whose insert failed or was cancelled. */
        SKIPPED,
    }
}

/** Somebody else changed what the user changed. [server] is null if the row is gone, or hidden from the user. */
data class Conflict(val mutation: Mutation, val server: Row?)

sealed interface Resolution {
    /** Pushes the change again, over the server's row. */
    data object Mine : Resolution

    /** Drops the whole transaction. */
    data object Server : Resolution

    /** Writes these over the server's row, in place of the change. */
    data class Values(val values: Map<String, Any?>) : Resolution
}
