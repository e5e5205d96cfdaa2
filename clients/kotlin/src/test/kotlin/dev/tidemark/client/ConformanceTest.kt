package dev.tidemark.client

import dev.tidemark.client.support.App
import dev.tidemark.client.support.Device
import dev.tidemark.client.support.OneConnection
import dev.tidemark.client.support.Service
import dev.tidemark.client.support.down
import dev.tidemark.client.support.loseAnswer
import dev.tidemark.client.support.texts
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.contentOrNull
import kotlinx.serialization.json.decodeFromJsonElement
import kotlinx.serialization.json.jsonArray
import kotlinx.serialization.json.jsonObject
import kotlinx.serialization.json.jsonPrimitive
import okhttp3.Interceptor
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.DynamicTest.dynamicTest
import org.junit.jupiter.api.TestFactory
import java.io.File
import java.util.concurrent.atomic.AtomicInteger

/** Plays the scenarios in `clients/conformance`, whose README has their format. */
class ConformanceTest {
    @TestFactory
    fun scenarios() = File("../conformance/scenarios").listFiles()!!.sorted().flatMap { file ->
        json.parseToJsonElement(file.readText()).jsonObject.row("scenarios").keys.map { name ->
            dynamicTest("${file.name}: $name") {
                val app = App()
                val story = json.parseToJsonElement(app.named(file.readText())).jsonObject
                story.list("schema").forEach { app.sql(it.text) }
                app.share(story.row("collection").toString())
                runBlocking { Player(app, this).play(name, story.row("scenarios").list(name)) }
            }
        }
    }
}

private fun JsonObject.string(name: String) = getValue(name).text

private fun JsonObject.row(name: String) = getValue(name).jsonObject

private fun JsonObject.list(name: String) = getValue(name).jsonArray

private class Player(private val app: App, private val scope: CoroutineScope) {
    private val devices = HashMap<String, Device>()
    private val rows = HashMap<String, Row>()
    private val transactions = HashMap<String, String>()
    private val results = HashMap<String, MutableStateFlow<List<List<List<String?>>>>>()

    suspend fun play(name: String, steps: List<JsonElement>) {
        try {
            for ((index, step) in steps.map { it.jsonObject }.withIndex()) {
                val failure = runCatching { take(step) }.exceptionOrNull()
                if ((failure != null) !=
                    ("fails" in step)
                ) {
                    throw AssertionError("$name, step $index $step: $failure", failure)
                }
            }
        } finally {
            devices.values.forEach { it.close() }
        }
    }

    private suspend fun take(step: JsonObject) {
        val name = step["device"]?.text ?: "ann"
        val device = devices.getOrPut(name) { app.device(name).also { open(it, JsonObject(emptyMap())) } }
        val store = device.store
        val expected = step["rows"]?.jsonArray?.map { row -> row.jsonArray.map { it.jsonPrimitive.contentOrNull } }
        when (step.string("do")) {
            "open" -> open(device, step)
            "write" -> repeat(step["times"]?.text?.toInt() ?: 1) { write(store, step) }
            "sync" -> store.sync()
            "pull" -> store.pull()
            "params" -> store.setParams(step.row("params"))
            "cancel" -> assertTrue(store.cancel(transactions.getValue(step.string("transaction"))))
            "dismiss" -> store.dismiss(transactions.getValue(step.string("transaction")))
            "erase" -> store.erase()
            "network" -> device.network = network(step)
            "token" ->
                device.staleToken =
                    if (step.string("next") == "expired") Service.jwt(device.user, -3600) else Service.jwt("eve")
            "watch" -> watch(store, step)
            "sql" -> app.sql(step.string("sql"))
            "admin" -> Service.admin(step.string("method"), step.string("path"), step["body"]?.toString())
            "backup" -> Service.backUp()
            "restore" -> Service.restore()
            "query" -> assertEquals(expected, store.query(step.string("sql")) { it.texts(width(step)) })
            "server" -> assertEquals(expected, app.sql(step.string("sql")))
            "watched" -> {
                val seen = results.getValue(step.string("watch"))
                withTimeoutOrNull(10_000) { seen.first { it.last() == expected } }
                assertEquals(expected, seen.value.last())
                step["runs"]?.let { assertEquals(it.text.toInt(), seen.value.size) }
            }
            "status" -> check(store.status.value, step)
            "file" -> assertEquals("has" in step, device.fileHas((step["has"] ?: step.getValue("lacks")).text))
            else -> error("Unknown step")
        }
    }

    private suspend fun open(device: Device, step: JsonObject) {
        val resolution = when (val answer = step["onConflict"]) {
            null -> null
            is JsonObject -> Resolution.Values(answer)
            else -> mapOf("mine" to Resolution.Mine, "server" to Resolution.Server).getValue(answer.text)
        }
        val indexes = step["indexes"]?.jsonArray.orEmpty().map { it.jsonObject }
        device.close()
        device.open(
            device.options.copy(
                pageSize = step["pageSize"]?.text?.toInt() ?: device.options.pageSize,
                onConflict = { resolution },
                indexes = indexes.map { index -> Index(index.string("table"), index.list("columns").map { it.text }) },
            ),
            OneConnection(device.file),
        )
    }

    private suspend fun write(store: Store, step: JsonObject) {
        store.transact {
            for (mutation in step.list("mutations").map { it.jsonObject }) {
                val table = mutation["table"]?.text.orEmpty()
                fun part(name: String) = mutation.row(name).mapValues { (_, value) ->
                    if (value is JsonObject &&
                        "of" in value
                    ) {
                        rows.getValue(value.string("of")).getValue(value.string("column"))
                    } else {
                        value
                    }
                }
                when (mutation.string("op")) {
                    "insert" -> insert(table, part("values")).also { row ->
                        mutation["as"]?.let { rows[it.text] = row }
                    }
                    "update" -> update(table, part("key"), part("values"))
                    "add" -> add(table, part("key"), part("values").mapValues { it.value.text.toBigDecimal() })
                    "delete" -> delete(table, part("key"))
                    else -> call(mutation.string("function"), part("args"))
                }
            }
        }
        step["as"]?.let { transactions[it.text] = store.status.value.queued.last().id }
    }

    private suspend fun watch(store: Store, step: JsonObject) {
        val seen = results.getOrPut(step.string("as")) { MutableStateFlow(emptyList()) }
        scope.launch { store.watch(step.string("sql")) { it.texts(width(step)) }.collect { seen.value += listOf(it) } }
        seen.first { it.isNotEmpty() }
    }

    /** A cursor does not say how many columns it has, so this counts the commas outside brackets and quotes. */
    private fun width(step: JsonObject) =
        step.string("sql").substringBefore(" from ").replace(Regex("\\([^)]*\\)|\"[^\"]*\""), "").count { it == ',' } +
            1

    private fun network(step: JsonObject): Interceptor {
        val sent = mapOf("push" to AtomicInteger(), "pull" to AtomicInteger())
        return Interceptor { chain ->
            val direction = mapOf("/v1/push" to "push", "/v1/sync" to "pull")[chain.request().url.encodedPath]
            when (val state = (step["all"] ?: step[direction])?.text ?: "up") {
                "up" -> chain.proceed(chain.request())
                "down" -> chain.down()
                "lose" -> chain.loseAnswer()
                else -> if (sent.getValue(direction!!).incrementAndGet() >
                    state.toInt()
                ) {
                    chain.down()
                } else {
                    chain.proceed(chain.request())
                }
            }
        }
    }

    private fun check(status: Status, step: JsonObject) {
        val actual = mapOf(
            "loaded" to status.loaded,
            "received" to status.received,
            "pending" to status.pending,
            "connection" to status.connection.name.lowercase(),
            "failures" to status.failures.map { it.status.name.lowercase() },
        )
        for ((name, value) in step - setOf(
            "do",
            "device",
            "tooLarge",
        )) {
            assertEquals(value, jsonOf(actual.getValue(name)), "$status")
        }
        step["tooLarge"]?.let { assertEquals(json.decodeFromJsonElement<List<RowName>>(it), status.tooLarge) }
    }
}
