package dev.tidemark.client

import kotlinx.serialization.ExperimentalSerializationApi
import kotlinx.serialization.KSerializer
import kotlinx.serialization.Serializable
import kotlinx.serialization.encoding.Decoder
import kotlinx.serialization.encoding.Encoder
import kotlinx.serialization.json.Json
import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonDecoder
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonEncoder
import kotlinx.serialization.json.JsonNull
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive
import kotlinx.serialization.json.JsonUnquotedLiteral
import kotlinx.serialization.json.jsonObject
import okio.ByteString.Companion.toByteString
import java.math.BigDecimal
import java.time.Duration
import java.time.Period
import java.time.ZonedDateTime
import java.time.temporal.Temporal
import java.util.UUID

/** Columns by name, each in its JSON form. */
typealias Row =
    @Serializable(RowSerializer::class)
    Map<String, JsonElement>

/** One row of one table. */
@Serializable
data class RowName(val table: String, val key: Row)

/** The library's own serializer would pass each number through a `Double`. `toString` prints it as it was read. */
object RowSerializer : KSerializer<Map<String, JsonElement>> {
    override val descriptor = JsonElement.serializer().descriptor

    override fun deserialize(decoder: Decoder) = (decoder as JsonDecoder).decodeJsonElement().jsonObject

    @OptIn(ExperimentalSerializationApi::class)
    override fun serialize(encoder: Encoder, value: Map<String, JsonElement>) =
        (encoder as JsonEncoder).encodeJsonElement(JsonUnquotedLiteral(JsonObject(value).toString()))
}

internal val json = Json { ignoreUnknownKeys = true }

/** 7 and "7" have one text, since the server takes both for a number. */
internal val JsonElement.text get() = if (this is JsonPrimitive) content else toString()

internal fun Row.renamed(names: Map<String, String>): Row = mapKeys { (name) -> names[name] ?: name }

internal fun jsonOf(values: Map<String, Any?>): Row = values.mapValues { jsonOf(it.value) }

internal fun jsonOf(value: Any?): JsonElement = when (value) {
    null -> JsonNull
    is JsonElement -> value
    is String -> JsonPrimitive(value)
    is Boolean -> JsonPrimitive(value)
    is Double, is Float -> if (value.toDouble().isFinite()) JsonPrimitive(value) else JsonPrimitive("$value")
    is BigDecimal -> json.parseToJsonElement(value.toPlainString())
    is Number -> JsonPrimitive(value)
    is ByteArray -> JsonPrimitive(value.toByteString().base64())
    is ZonedDateTime -> jsonOf(value.toInstant())
    is UUID, is Temporal, is Duration, is Period -> JsonPrimitive(value.toString())
    is Iterable<*> -> JsonArray(value.map(::jsonOf))
    is Map<*, *> -> JsonObject(value.entries.associate { it.key.toString() to jsonOf(it.value) })
    else -> throw IllegalArgumentException(
        "A ${value.javaClass.name} has no JSON form. Give a String or a JsonElement.",
    )
}
