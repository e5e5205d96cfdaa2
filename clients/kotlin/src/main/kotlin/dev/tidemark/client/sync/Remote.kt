package dev.tidemark.client.sync

import dev.tidemark.client.Problem
import dev.tidemark.client.StoreOptions
import dev.tidemark.client.TidemarkException
import dev.tidemark.client.json
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.serialization.Serializable
import kotlinx.serialization.SerializationException
import okhttp3.HttpUrl
import okhttp3.HttpUrl.Companion.toHttpUrl
import okhttp3.MediaType.Companion.toMediaType
import okhttp3.Request
import okhttp3.RequestBody.Companion.toRequestBody
import okio.ByteString.Companion.decodeBase64
import java.io.IOException
import java.net.HttpURLConnection.HTTP_UNAUTHORIZED
import java.util.concurrent.TimeUnit.SECONDS
import kotlin.time.Duration.Companion.seconds

/** One user's calls on one collection. */
internal class Remote(private val options: StoreOptions) {
    @Serializable
    private class Claims(val sub: String)

    private val root = options.url.toHttpUrl()
    private val http = options.http.newBuilder().readTimeout(SILENCE_SECONDS, SECONDS).build()

    @Volatile
    private var jwt: String? = null

    suspend fun pull(since: String?, params: String?, waitSeconds: Int = 0): Page {
        val url = url("v1/sync")
        val query = mapOf(
            "collection" to options.collection,
            "features" to "alter",
            "limit" to options.pageSize,
            "wait" to waitSeconds,
            "since" to since,
            "params" to params,
        )
        for ((name, value) in query) if (value != null) url.addQueryParameter(name, "$value")
        return call(url)
    }

    suspend fun describe() =
        call<Description>(url("v1/collections").addPathSegment(options.collection).addPathSegment("tables")).tables

    suspend fun push(clientId: String, transactions: List<SentTransaction>): PushResponse =
        call(url("v1/push")) { json.encodeToString(PushRequest(options.collection, clientId, transactions)) }

    suspend fun receipts(clientId: String, ids: List<String>): Receipts {
        val answers = ids.chunked(MOST_RECEIPTS).map { some ->
            call<Receipts>(url("v1/push/receipts")) { json.encodeToString(ReceiptsRequest(clientId, some)) }
        }
        return Receipts(answers.flatMapTo(HashSet()) { it.applied }, answers.first().keepKey)
    }

    private fun url(path: String) = root.newBuilder().addPathSegments(path)

    private suspend inline fun <reified T> call(url: HttpUrl.Builder, crossinline body: () -> String? = { null }): T =
        withContext(Dispatchers.IO) {
            val request = Request.Builder().url(url.build())
            body()?.let { request.post(it.toRequestBody("application/json".toMediaType())) }
            try {
                json.decodeFromString<T>(authorized(request))
            } catch (other: SerializationException) {
                throw IOException("The answer is not Tidemark's. A captive portal may have given it.", other)
            }
        }

    private suspend fun authorized(request: Request.Builder): String = try {
        send(request, jwt ?: token(refresh = false))
    } catch (refused: TidemarkException) {
        if (refused.status != HTTP_UNAUTHORIZED) throw refused
        send(request, token(refresh = true))
    }

    private suspend fun send(request: Request.Builder, jwt: String): String = coroutineScope {
        val call = http.newCall(request.header("Authorization", "Bearer $jwt").build())
        // A blocked thread does not notice that its coroutine was cancelled, so this one waits for it and ends the
        // call.
        val answer = async {
            runCatching {
                call.execute().use { response ->
                    val text = response.body!!.string()
                    if (response.isSuccessful) return@use text
                    val problem = runCatching { json.decodeFromString<Problem>(text) }.getOrNull()
                    throw TidemarkException(response.code, problem, response.header("Retry-After")?.toLongOrNull() ?: 0)
                }
            }
        }
        try {
            answer.await().getOrThrow()
        } finally {
            if (!answer.isCompleted) call.cancel()
        }
    }

    private suspend fun token(refresh: Boolean): String {
        val token = withTimeoutOrNull(SILENCE_SECONDS.seconds) { options.token(refresh) }
            ?: throw IOException("The token function did not return.")
        val claims = runCatching { json.decodeFromString<Claims>(token.split('.')[1].decodeBase64()!!.utf8()) }
        // Otherwise a change of sign-in would pull one user's rows into another's file, and push under the wrong name.
        if (claims.getOrNull()?.sub != options.user) throw IOException("The token's \"sub\" is not this store's user.")
        return token.also { jwt = it }
    }

    private companion object {
        /** A connection that died without a word is given up after this long. */
        const val SILENCE_SECONDS = 60L
        const val MOST_RECEIPTS = 10_000
    }
}
