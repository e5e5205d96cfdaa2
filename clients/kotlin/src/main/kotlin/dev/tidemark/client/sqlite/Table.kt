package dev.tidemark.client.sqlite

import app.cash.sqldelight.db.SqlCursor
import dev.tidemark.client.Row
import dev.tidemark.client.json
import dev.tidemark.client.text
import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable
import kotlinx.serialization.Transient
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonNull
import kotlinx.serialization.json.JsonPrimitive

internal fun sqlNameOf(table: String) = table.removePrefix("public.")

/** A table as the collection describes it. */
@Serializable
internal data class Table(
    @SerialName("table") val name: String,
    val key: List<String>,
    val columns: List<Column>,
    val references: List<Reference> = emptyList(),
) {
    @Transient
    val columnsByName = columns.associateBy { it.name }

    fun column(name: String) = requireNotNull(columnsByName[name]) { "${this.name} has no column $name." }

    /**
     * An answer may have a column's new name before a pull brings the rename, and the server refuses a base with both.
     */
    fun known(row: Row): Row = row.filterKeys { it in columnsByName }

    fun keyOf(row: Row): Row = key.associateWith(row::getValue)

    /** What SQLite holds of the row, in column order. */
    fun stored(row: Row) = columns.map { it.stored(row[it.name] ?: JsonNull) }
}

/** A foreign key, from [columns] to the [key] of [table]. */
@Serializable
internal data class Reference(val columns: List<String>, val table: String, val key: List<String>)

/** Takes a column's values from the app to JSON, and between JSON and SQLite. */
@Serializable
internal data class Column(val name: String, val kind: String) {
    private enum class Form(val sqlType: String) {
        BOOLEAN("INT"),
        INTEGER("INT"),
        FLOAT("REAL"),
        DOCUMENT("TEXT"),
        TEXT("TEXT"),
    }

    @Transient
    private val form = when (kind) {
        "bool" -> Form.BOOLEAN
        "int4", "int8" -> Form.INTEGER
        "float4", "float8" -> Form.FLOAT
        "json", "array", "composite" -> Form.DOCUMENT
        else -> Form.TEXT
    }

    val definition get() = "${quoted(name)} ${form.sqlType}"

    val isNumber get() = form == Form.INTEGER || form == Form.FLOAT || kind == "numeric" || kind == "money"

    /** The app's value as the server would spell it, so that equal values compare equal. */
    fun accept(value: JsonElement): JsonElement {
        if (value == JsonNull || form == Form.DOCUMENT) return value
        val text = (value as? JsonPrimitive)?.content
        val accepted = when (form) {
            Form.BOOLEAN -> BOOLEANS[text]?.let(::JsonPrimitive)
            Form.INTEGER -> text?.toLongOrNull()?.let(::integer)
            Form.FLOAT -> text?.toDoubleOrNull()?.let { if (it.isFinite()) JsonPrimitive(it) else JsonPrimitive("$it") }
            else -> text?.let { JsonPrimitive(if (kind == "uuid") it.lowercase() else it) }
        }
        return requireNotNull(accepted) { "The column $name is of the kind $kind, and cannot hold $value." }
    }

    /**
     * A value of another form stays text. It comes from a rewritten column, whose table is about to be loaded again.
     */
    fun stored(value: JsonElement): Any? = if (value === JsonNull) {
        null
    } else {
        when (form) {
            Form.BOOLEAN -> BOOLEANS[value.text]
            Form.INTEGER -> value.text.toLongOrNull()
            Form.FLOAT -> value.text.toDoubleOrNull()?.takeIf { it.isFinite() }
            Form.DOCUMENT -> value.toString()
            Form.TEXT -> null
        } ?: value.text
    }

    fun read(cursor: SqlCursor, index: Int): JsonElement {
        val text = cursor.getString(index) ?: return JsonNull
        return when (form) {
            Form.BOOLEAN -> BOOLEANS[text]?.let(::JsonPrimitive)
            Form.INTEGER -> text.toLongOrNull()?.let(::integer)
            // The text of a REAL has lost its last digits.
            Form.FLOAT -> if (text.toDoubleOrNull()?.isFinite() ==
                true
            ) {
                JsonPrimitive(cursor.getDouble(index))
            } else {
                null
            }
            Form.DOCUMENT -> json.parseToJsonElement(text)
            Form.TEXT -> null
        } ?: JsonPrimitive(text)
    }

    /** Null counts as zero, and `NaN` stays as it is. */
    fun sum(value: JsonElement, amount: JsonElement): JsonElement {
        if (value == JsonNull) return amount
        val (left, right) = listOf(value, amount).map { it.text.toBigDecimalOrNull() ?: return value }
        if (form == Form.FLOAT) return accept(JsonPrimitive(left.toDouble() + right.toDouble()))
        val total = (left + right).toPlainString()
        return total.toLongOrNull()?.takeIf { form == Form.INTEGER }?.let(::integer) ?: JsonPrimitive(total)
    }

    private fun integer(value: Long) = if (kind == "int8") JsonPrimitive("$value") else JsonPrimitive(value)
}

private val BOOLEANS = mapOf<String?, Boolean>("true" to true, "false" to false, "1" to true, "0" to false)
