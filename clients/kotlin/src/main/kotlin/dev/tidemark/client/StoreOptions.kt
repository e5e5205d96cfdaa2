package dev.tidemark.client

import okhttp3.OkHttpClient

/**
 * @property user the `sub` of the user's JWTs. A token with another is never used.
 * @property token gets a JWT. `refresh` is set when the server has refused the last one.
 * @property onConflict null leaves the transaction in [Status.failures]
 * @property pageSize the most rows to ask for at once
 */
data class StoreOptions(
    val url: String,
    val collection: String,
    val user: String,
    val token: suspend (refresh: Boolean) -> String,
    val indexes: List<Index> = emptyList(),
    val onConflict: suspend (Conflict) -> Resolution? = { null },
    val pageSize: Int = 5000,
    val http: OkHttpClient = OkHttpClient(),
)

/** An index on a synced table. It exists whenever the table has these columns. */
data class Index(val table: String, val columns: List<String>) {
    constructor(table: String, vararg columns: String) : this(table, columns.toList())

    init {
        require(columns.isNotEmpty()) { "The index on $table has no columns." }
    }
}
