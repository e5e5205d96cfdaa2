package dev.tidemark.client.sqlite

import dev.tidemark.client.Index
import kotlinx.serialization.builtins.ListSerializer

/** The tables that the app sees, and which of them the running transaction has changed. */
internal class SyncedTables(private val db: Database, private val indexes: List<Index>) {
    private val saved = Saved(db, "tables", ListSerializer(Table.serializer()), emptyList())
    private val byName = saved.value.associateTo(LinkedHashMap()) { it.name to sqlTable(it) }

    /** By their names in SQLite. */
    val changed = HashSet<String>()

    val all get() = saved.value

    operator fun get(name: String) = byName[name]

    fun checkDescribed() = check(all.isNotEmpty()) { "The store has no tables until it has synced once." }

    fun require(name: String): Table {
        checkDescribed()
        val found = byName[name] ?: byName["public.$name"]
        return requireNotNull(found) {
            "The collection has no table $name. It has ${byName.keys.joinToString()}."
        }.table
    }

    fun changing(name: String) = byName.getValue(name).also { changed += sqlNameOf(name) }

    /** Gives the table this shape, with [build] doing so in SQLite. */
    fun define(table: Table, build: SqlTable.() -> Unit) {
        byName[table.name] = sqlTable(table)
        saved.value = byName.values.map { it.table }
        changing(table.name).build()
        makeIndexes()
    }

    /** Also drops those that the app no longer asks for. */
    fun makeIndexes() {
        val wanted = indexes
            .filter { index ->
                val table = (byName[index.table] ?: byName["public.${index.table}"])?.table
                table != null && table.columnsByName.keys.containsAll(index.columns)
            }
            .map { "${quoted(sqlNameOf(it.table))} (${it.columns.joinToString(transform = ::quoted)})" }
            .associateBy { "tidemark_index $it" }
        val present = db.query("select name from sqlite_master where name glob 'tidemark_index *'") {
            it.getString(0)!!
        }.toSet()
        for (name in present - wanted.keys) db.execute("drop index ${quoted(name)}")
        for ((name, target) in wanted - present) db.execute("create index ${quoted(name)} on $target")
    }

    private fun sqlTable(table: Table) = SqlTable(db, sqlNameOf(table.name), table)
}
