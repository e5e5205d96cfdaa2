import tidemark.apis.ChangesApi
import tidemark.apis.PushApi
import tidemark.apis.SyncApi
import tidemark.infrastructure.ClientError
import tidemark.infrastructure.ClientException
import tidemark.infrastructure.Serializer
import tidemark.models.*

private const val TODOS = "public.todos"

/** Token, push, sync and changes through the generated client. The suite copies in the manual's `keepRowsExact`. */
fun main() {
    keepRowsExact()
    val url = System.getenv("TIDEMARK_URL")
    val changes = ChangesApi(url).apply { accessTokenProvider = { System.getenv("TIDEMARK_ADMIN_KEY") } }
    val start = changes.getToken(table = listOf(TODOS)).token
    val syncApi = SyncApi(url).apply { accessTokenProvider = { System.getenv("USER_JWT") } }
    val pushApi = PushApi(url).apply { accessTokenProvider = { System.getenv("USER_JWT") } }
    val rows = mutableMapOf<Map<String, Any?>, Map<String, Any?>>()
    var token: String? = null
    fun send(id: String, mutation: Mutation): PushResult {
        val transactions = listOf(PushTransaction(id = id, mutations = listOf(mutation)))
        val result = pushApi.push(PushRequest(collection = "app", clientId = "phone", transactions = transactions)).results.single()
        do {
            val page = syncApi.sync(collection = "app", since = token)
            for (item in page.items) {
                when (item.op.value) {
                    "upsert" -> rows[item.key!!] = item.row!!
                    "delete" -> rows.remove(item.key!!)
                    "clear" -> rows.clear()
                }
            }
            token = page.next
        } while (page.hasMore)
        return result
    }

    send("insert", Mutation(table = TODOS, op = WriteOp.INSERT, propertyValues = mapOf("id" to 2, "owner" to "kotlin")))
    val (key, row) = rows.entries.single()
    expect(mapOf("id" to 2.toBigDecimal(), "owner" to "kotlin", "title" to null, "done" to false, "details" to null), row)

    // Nulls must survive in both directions: a base that loses one is refused, and a value that does is not written.
    fun retitle(from: String?, to: String?) = Mutation(
        table = TODOS, op = WriteOp.UPDATE, key = key, propertyValues = mapOf("title" to to), base = mapOf("title" to from))
    send("name", retitle(null, "milk"))
    expect("milk", rows.getValue(key)["title"])
    val stale = send("stale", retitle("tea", "bread"))
    expect(PushStatus.CONFLICT to "milk", stale.status to stale.rows.single().row?.get("title"))
    send("clear", retitle("milk", null))
    expect(row, rows.getValue(key))
    send("delete", Mutation(table = TODOS, op = WriteOp.DELETE, key = key, base = row))
    expect(0, rows.size)

    val log = changes.listChanges(table = listOf(TODOS), since = start).items
    expect(listOf("insert", "update", "update", "delete").map { it to "kotlin" }, log.map { it.op.value to it.actor })

    // One member of a document changes, and the others keep their digits.
    val stock = mapOf("qty" to 3, "serial" to 9007199254740993)
    send("stock", Mutation(table = TODOS, op = WriteOp.INSERT, propertyValues = row + ("details" to stock)))
    val seen = rows.getValue(key)["details"] as Map<*, *>
    send("count", Mutation(
        table = TODOS, op = WriteOp.UPDATE, key = key,
        propertyValues = mapOf("details" to seen + ("checked" to true)), base = mapOf("details" to seen)))
    expect("{qty=3, serial=9007199254740993, checked=true}", rows.getValue(key)["details"].toString())

    val refusal = runCatching { changes.listChanges(since = "nonsense") }.exceptionOrNull() as ClientException
    val body = (refusal.response as ClientError<*>).body as String
    val problems = Serializer.moshi.adapter(Problem::class.java)
    expect(Problem.Code.INVALID_TOKEN, problems.fromJson(body)?.code)
    expect(400, problems.fromJson(body.replace("invalid_token", "a_later_code"))?.status)
    println("The Kotlin client ran token, push, sync and changes.")
}

private fun expect(expected: Any?, actual: Any?) = check(expected == actual) { "Expected $expected, got $actual" }
