package dev.tidemark.client.sqlite

import dev.tidemark.client.Row
import kotlinx.serialization.Serializable

/** What an `alter` item does to every row: [drop], then all of [rename] at once, then [set]. */
@Serializable
internal data class Alteration(val drop: List<String>, val rename: Map<String, String>, val set: Row) {
    /** Each surviving column's former name, by its new one. A renamed column replaces one that has its new name. */
    fun sources(table: Table): Map<String, String> {
        val kept = table.columns.map { it.name } - drop.toSet()
        val renamed = kept.filter { it in rename }.associateBy(rename::getValue)
        return kept.filter { it in rename || it !in renamed }.associateBy { rename[it] ?: it }
    }
}

/** The statements on one SQLite table that holds synced rows. */
internal class SqlTable(private val db: Database, private val sqlName: String, val table: Table) {
    private val name = quoted(sqlName)
    private val columns = table.columns.joinToString { quoted(it.name) }
    private val byKey = table.key.joinToString(" and ") { "${quoted(it)} = ?" }

    fun create() {
        drop()
        val definitions = table.columns.joinToString { it.definition }
        db.execute(
            "create table $name ($definitions, primary key (${table.key.joinToString {
                quoted(it)
            }})) without rowid",
        )
    }

    fun drop() = db.execute("drop table if exists $name")

    fun get(key: Row): Row? = db.query("select $columns from $name where $byKey", stored(key)) { cursor ->
        table.columns.withIndex().associate { (index, column) -> column.name to column.read(cursor, index) }
    }.firstOrNull()

    fun has(key: Row) = db.query("select 1 from $name where $byKey", stored(key)) {}.isNotEmpty()

    fun put(rows: List<Row>) {
        val oneRow = table.columns.joinToString(",", "(", ")") { "?" }
        for (some in rows.chunked(maxOf(1, MOST_ARGUMENTS / table.columns.size))) {
            val values = some.joinToString(",") { oneRow }
            db.execute("insert or replace into $name ($columns) values $values", some.flatMap(table::stored))
        }
    }

    fun delete(key: Row) = db.execute("delete from $name where $byKey", stored(key))

    /** Makes this table out of the one that has its name now. SQLite 3.18 can neither rename nor drop a column. */
    fun reshape(former: Table, alteration: Alteration?) {
        val sources = alteration?.sources(former) ?: former.columns.associate { it.name to it.name }
        if (former.columns.all { sources[it.name] == it.name }) {
            table.columns.filter {
                it.name !in sources
            }.forEach { db.execute("alter table $name add ${it.definition}") }
        } else {
            val copy = SqlTable(db, "tidemark_copy", table).apply { create() }
            val (targets, selected) = listOf(sources.keys, sources.values).map { it.joinToString(transform = ::quoted) }
            db.execute("insert into ${copy.name} ($targets) select $selected from $name")
            replaceWith(copy)
        }
        alteration?.set?.forEach { (column, value) ->
            db.execute("update $name set ${quoted(column)} = ?", listOf(table.column(column).stored(value)))
        }
    }

    fun replaceWith(other: SqlTable) {
        drop()
        // Otherwise a view of the app's, which lacks its table for this moment, would fail the rename.
        db.execute("pragma legacy_alter_table = on")
        db.execute("alter table ${other.name} rename to $name")
    }

    private fun stored(key: Row) = table.key.map { table.column(it).stored(key.getValue(it)) }

    private companion object {
        const val MOST_ARGUMENTS = 999
    }
}
