import tidemark.apis.ChangesApi
import tidemark.infrastructure.ClientError
import tidemark.infrastructure.ClientException
import tidemark.infrastructure.Serializer
import tidemark.models.*

private const val TODOS = "public.todos"

/** Drives the manual's loop, which the suite copies into this build. */
fun main() {
    keepRowsExact()
    val url = System.getenv("TIDEMARK_URL")
    val changes = ChangesApi(url).apply { accessTokenProvider = { System.getenv("TIDEMARK_ADMIN_KEY") } }
    val start = changes.getToken(table = listOf(TODOS)).token
    val device = MemoryData()
    val sync = TidemarkSync(url, "app", device) { System.getenv("USER_JWT") }
    fun send(id: String, mutation: Mutation) {
        device.unanswered += PushTransaction(id = id, mutations = listOf(mutation))
        check(sync.push())
        sync.pull()
    }

    sync.pull()
    expect(emptyList<Any>(), device.rows.values.toList())
    send("insert", Mutation(table = TODOS, op = WriteOp.INSERT, propertyValues = mapOf("id" to 2, "owner" to "kotlin")))
    val (key, row) = device.rows.entries.single()
    expect(mapOf("id" to 2.toBigDecimal(), "owner" to "kotlin", "title" to null, "done" to false, "details" to null), row)

    // Nulls must survive in both directions: a base that loses one is refused, and a value that does is not written.
    fun retitle(from: String?, to: String?) = Mutation(
        table = TODOS, op = WriteOp.UPDATE, key = key, propertyValues = mapOf("title" to to), base = mapOf("title" to from))
    send("name", retitle(null, "milk"))
    expect("milk", device.rows.getValue(key)["title"])
    send("stale", retitle("tea", "bread"))
    expect(listOf(PushStatus.CONFLICT to "milk"), device.failed.map { it.status to it.rows.single().row?.get("title") })
    send("clear", retitle("milk", null))
    expect(row, device.rows.getValue(key))
    send("delete", Mutation(table = TODOS, op = WriteOp.DELETE, key = key, base = row))
    expect(0 to 0, device.rows.size to device.applied.size)

    val log = changes.listChanges(table = listOf(TODOS), since = start).items
    expect(listOf("insert", "update", "update", "delete").map { it to "kotlin" }, log.map { it.op.value to it.actor })

    // One member of a document changes, and the others keep their digits.
    val stock = mapOf("qty" to 3, "serial" to 9007199254740993)
    send("stock", Mutation(table = TODOS, op = WriteOp.INSERT, propertyValues = row + ("details" to stock)))
    val seen = device.rows.getValue(key)["details"] as Map<*, *>
    send("count", Mutation(
        table = TODOS, op = WriteOp.UPDATE, key = key,
        propertyValues = mapOf("details" to seen + ("checked" to true)), base = mapOf("details" to seen)))
    expect("{qty=3, serial=9007199254740993, checked=true}", device.rows.getValue(key)["details"].toString())

    // An outbox too large for one request, with one transaction too large for any, and then a damaged token.
    for ((id, megabytes) in listOf(10 to 4, 11 to 4, 12 to 11, 13 to 4)) {
        val photo = mapOf("id" to id, "owner" to "kotlin", "title" to "x".repeat(megabytes shl 20))
        val insert = Mutation(table = TODOS, op = WriteOp.INSERT, propertyValues = photo)
        device.unanswered += PushTransaction(id = "photo-$id", mutations = listOf(insert))
    }
    check(sync.push())
    expect(listOf("stale", "photo-12"), device.failed.map { it.id })
    device.token = device.token?.dropLast(3)
    sync.pull()
    expect(setOf("2", "10", "11", "13"), device.rows.keys.map { it["id"].toString() }.toSet())

    val refusal = runCatching { changes.listChanges(since = "nonsense") }.exceptionOrNull() as ClientException
    val body = (refusal.response as ClientError<*>).body as String
    val problems = Serializer.moshi.adapter(Problem::class.java)
    expect(Problem.Code.INVALID_TOKEN, problems.fromJson(body)?.code)
    expect(400, problems.fromJson(body.replace("invalid_token", "a_later_code"))?.status)
    println("The Kotlin client ran token, push, sync and changes.")
}

private fun expect(expected: Any?, actual: Any?) = check(expected == actual) { "Expected $expected, got $actual" }

private class MemoryData : LocalData {
    val rows = mutableMapOf<Map<String, Any?>, Map<String, Any?>>()
    val unanswered = mutableListOf<PushTransaction>()
    val applied = mutableListOf<Long>()
    val failed = mutableListOf<PushResult>()
    override val clientId = "phone"
    override var token: String? = null

    override fun apply(page: SyncPage) {
        for (item in page.items) {
            when (item.op.value) {
                "upsert" -> rows[item.key!!] = item.row!!
                "delete" -> rows.remove(item.key!!)
                "clear" -> rows.clear()
            }
        }
        token = page.next
        page.version?.let { reached -> applied.removeAll { it <= reached } }
    }

    override fun forgetRows() {
        rows.clear()
        applied.clear()
        token = null
    }

    override fun outbox(limit: Int) = unanswered.take(limit)

    override fun markApplied(id: String, version: Long) {
        unanswered.removeAll { it.id == id }
        applied += version
    }

    override fun markFailed(result: PushResult) {
        unanswered.removeAll { it.id == result.id }
        failed += result
    }
}
