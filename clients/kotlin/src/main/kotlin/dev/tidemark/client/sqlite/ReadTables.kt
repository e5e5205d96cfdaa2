package dev.tidemark.client.sqlite

/** Asks SQLite which tables a query reads. Its text would not tell, with views and aliases. */
internal class ReadTables(private val db: Database) {
    private class Instruction(val opcode: String?, val operand: Long?)

    private val known = HashMap<String, Set<String>>()

    /** Refuses a statement that writes, since its change would never reach the server. */
    fun of(sql: String, arguments: List<Any?>): Set<String> {
        if (known.size > MOST_KNOWN) known.clear()
        return known.getOrPut(sql) {
            val program = db.query("explain $sql", arguments) { Instruction(it.getString(1), it.getLong(3)) }
            require(program.none { it.opcode == "Transaction" && it.operand != 0L }) {
                "A query cannot write. Use transact."
            }
            val rootPages = program.filter { it.opcode in OPENING }.map { it.operand }.joinToString()
            db.query("select tbl_name from sqlite_master where rootpage in ($rootPages)") { it.getString(0)!! }.toSet()
        }
    }

    private companion object {
        const val MOST_KNOWN = 500
        val OPENING = setOf("OpenRead", "ReopenIdx")
    }
}
