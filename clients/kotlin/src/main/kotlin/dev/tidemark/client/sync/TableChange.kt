package dev.tidemark.client.sync

import dev.tidemark.client.Row
import dev.tidemark.client.sqlite.Alteration
import dev.tidemark.client.sqlite.Table
import kotlinx.serialization.Serializable

/**
 * What one page does to one table.
 *
 * @property table its shape afterwards
 * @property deleted the keys of the rows to remove, with those in [tooLarge]
 */
@Serializable
internal data class TableChange(
    val table: Table,
    val cleared: Boolean = false,
    val alteration: Alteration? = null,
    val rows: List<Row> = emptyList(),
    val deleted: List<Row> = emptyList(),
    val tooLarge: List<Row> = emptyList(),
) {
    private val fits
        get() = table.columnsByName.keys.let { known ->
            rows.all { known.containsAll(it.keys) } &&
                known.containsAll(alteration?.set?.keys.orEmpty()) &&
                rows.firstOrNull()?.keys?.containsAll(table.key) != false &&
                deleted.all { it.keys.containsAll(table.key) }
        }

    companion object {
        /**
         * Null if the page has a table or column that neither the [held] tables nor the [described] ones have.
         *
         * @param fromNothing whether the page begins a load, which replaces every table
         */
        fun of(page: Page, held: List<Table>, described: List<Table>, fromNothing: Boolean): List<TableChange>? {
            val items = page.items.groupBy { it.table }
            val heldByName = held.associateBy { it.name }
            val describedByName = described.associateBy { it.name }
            return (heldByName.keys + describedByName.keys + items.keys).mapNotNull { name ->
                val own = items[name].orEmpty()
                val former = heldByName[name]
                val cleared = fromNothing || former == null || own.firstOrNull()?.op == "clear"
                val alteration = own.find { it.op == "alter" }?.run { Alteration(drop, rename, set) }
                val table = when {
                    !cleared -> reshaped(former, alteration, describedByName[name])
                    else -> describedByName[name] ?: former ?: if (own.any { it.row != null }) return null else null
                } ?: return@mapNotNull null
                if (own.isEmpty() && !cleared && table == former) return@mapNotNull null
                val deletes = own.filter { it.op == "delete" }
                TableChange(
                    table,
                    cleared,
                    alteration,
                    own.mapNotNull { it.row },
                    deletes.map { it.key!! },
                    deletes.filter { it.tooLarge }.map { it.key!! },
                ).takeIf { it.fits } ?: return null
            }
        }

        /** The description may be ahead of the page, so it adds columns and never takes one away. */
        private fun reshaped(former: Table, alteration: Alteration?, described: Table?): Table {
            val kept = alteration?.sources(former)?.map { (name, source) -> former.column(source).copy(name = name) }
            return former.copy(
                columns = ((kept ?: former.columns) + described?.columns.orEmpty()).distinctBy { it.name },
                references = (described ?: former).references,
            )
        }
    }
}
