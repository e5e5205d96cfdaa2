package dev.tidemark.client.sqlite

import dev.tidemark.client.Index
import kotlinx.serialization.builtins.ListSerializer
import java.util.logging.Logger

/** The tables that the app sees, and which of them the running transaction has changed. */
internal class SyncedTables(private val db: Database, private val indexes: List<Index>) {
    private val saved = Saved(db, "tables", ListSerializer(Table.serializer()), emptyList())
    private val byName = saved.value.associateTo(LinkedHashMap()) { it.name to sqlTable(it) }

    private var warnedFor: List<Table>? = null

    /** By their names in SQLite. */
    val changed = HashSet<String>()

    val all get() = saved.value

    operator fun get(name: String) = byName[name]

    fun checkDescribed() = check(all.isNotEmpty()) { "The store has no tables until it has synced once." }

    fun require(name: String): Table {
        checkDescribed()
        return requireNotNull(find(name)) {
            "The collection has no table $name. It has ${byName.keys.joinToString()}."
        }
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
            .filter(::canMake)
            .map { "${quoted(sqlNameOf(it.table))} (${it.columns.joinToString(transform = ::quoted)})" }
            .associateBy { "tidemark_index $it" }
        val present = db.query("select name from sqlite_master where name glob 'tidemark_index *'") {
            it.getString(0)!!
        }.toSet()
        for (name in present - wanted.keys) db.execute("drop index ${quoted(name)}")
        for ((name, target) in wanted - present) db.execute("create index ${quoted(name)} on $target")
    }

    /** Throwing would stop an installed app as soon as the server renames an indexed column. */
    fun warnOfMissingIndexes() {
        if (indexes.isEmpty() || warnedFor === all) return
        warnedFor = all
        for (index in indexes.filterNot(::canMake)) {
            val columns = find(index.table)?.columns?.joinToString { it.name }
            val cause = if (columns == null) "the collection has no such table" else "the table has only $columns"
            val name = "${index.table} (${index.columns.joinToString()})"
            Logger.getLogger("dev.tidemark.client").warning("Tidemark made no index on $name: $cause.")
        }
    }

    private fun canMake(index: Index) = find(index.table)?.columnsByName?.keys?.containsAll(index.columns) == true

    private fun find(name: String) = (byName[name] ?: byName["public.$name"])?.table

    private fun sqlTable(table: Table) = SqlTable(db, sqlNameOf(table.name), table)
}
