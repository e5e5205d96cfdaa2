package dev.tidemark.client

import dev.tidemark.client.support.App
import dev.tidemark.client.support.OneConnection
import dev.tidemark.client.support.Service
import dev.tidemark.client.support.down
import dev.tidemark.client.support.loseAnswer
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import okhttp3.Interceptor
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.DynamicTest.dynamicTest
import org.junit.jupiter.api.TestFactory
import java.io.IOException
import kotlin.random.Random

/**
 * Stores with offline edits, lost answers, restarts and moving windows, while memberships, roles and columns change and
 * the database is restored. A seed fixes the steps, but not how the background's requests fall between them.
 */
class SimulationTest {
    @TestFactory
    fun seeds() = Integer.getInteger("fuzz.seed", 1).let { first ->
        (first..<first + Integer.getInteger("fuzz.seeds", 1)).map { seed ->
            dynamicTest("seed $seed") { runBlocking { Simulation(seed).run() } }
        }
    }
}

private const val STEPS = 200

private const val SCHEMA = """
    create table #members (person text, team int, primary key (person, team));
    create table #managers (person text primary key);
    create table #orders (id serial primary key, team int not null, due int not null, title text, price numeric default 9.50);
    create table #tasks (id serial primary key, order_id int not null references #orders on delete cascade, title text);
    create table #parts (id int primary key, used bigint not null default 0);
    create table #uses (id serial primary key, device text not null, part int not null references #parts, amount int not null);
    create function #postpone(order_id int) returns void language sql as 'update public.#orders set due = due + 1 where id = order_id';
    insert into #members values ('ann', 1), ('ann', 2), ('bob', 2);
    insert into #parts values (0), (1)"""

private const val OF_TEAM = """{"team": {"in": {"table": "#members", "column": "team",
    "where": {"person": {"claim": "sub"}}}}}"""
private const val WRITES = """"write": ["insert", "update", "delete"]"""
private const val WINDOW = """"subset": {"due": {"gte": {"param": "from"}}}"""
private const val RULES = """{"functions": ["public.#postpone"], "tables": [
    {"table": "#orders", "where": {"exists": {"table": "#managers", "where": {"person": {"claim": "sub"}}}}, $WINDOW},
    {"table": "#orders", "where": $OF_TEAM, "columns": ["id", "team", "due", "title"], $WINDOW, $WRITES,
     "writeColumns": ["team", "due", "title"], "writeWhere": {"due": {"gte": 0}}},
    {"table": "#tasks", "where": {"order_id": {"in": {"table": "#orders", "column": "id", "where": $OF_TEAM}}}, "columns": "all", $WRITES},
    {"table": "#parts", "where": "all", $WRITES}, {"table": "#uses", "where": "all", $WRITES}]}"""

private class Simulation(seed: Int) {
    private val random = Random(seed)
    private val app = App().apply { sql(SCHEMA) }.share(RULES)
    private val phones = listOf("ann", "ann2", "bob").map(::Phone)

    /** What the tasks' title is called now. */
    private val label get() = app.sql(
        "select attname from pg_attribute where attrelid = '#tasks'::regclass and attnum = 3",
    )[0][0]

    private inner class Phone(val name: String) {
        val device = app.device(name)
        val store get() = device.store
        var from = 0
        var used = 0

        /** Until it has pulled, its new rows may get the keys of other people's that the restore undid. */
        var holdsLostFuture = false
        var background: Job? = null

        suspend fun open() {
            device.close()
            val options = device.options.copy(pageSize = 1 + random.nextInt(20), onConflict = { Resolution.Mine })
            device.open(options, OneConnection(device.file)).setParams(mapOf("from" to from))
        }

        suspend fun pick(table: String) =
            device.rows("select id from #$table order by id").randomOrNull(random)?.single()
    }

    suspend fun run() = coroutineScope {
        val working = phones.first().device.network
        for (phone in phones) {
            phone.open()
            phone.store.sync()
            val luck = Random(random.nextInt())
            phone.device.network = Interceptor {
                when (synchronized(luck) { luck.nextInt(12) }) {
                    0 -> it.down()
                    1 -> it.loseAnswer()
                    else -> it.proceed(it.request())
                }
            }
        }
        repeat(STEPS) { step ->
            val phone = phones.random(random)
            if (step == STEPS * 6 / 10) Service.backUp()
            if (step == STEPS * 8 / 10) restore()
            when (random.nextInt(20)) {
                in 0..9 -> write(phone, "${phone.name}-$step")
                10, 11 -> changeServer(step)
                12 -> phone.from = random.nextInt(5).also { phone.store.setParams(mapOf("from" to it)) }
                13 -> phone.open()
                14 -> if (phone.background?.isActive ==
                    true
                ) {
                    phone.background?.cancel()
                } else {
                    phone.background = launch { phone.store.keepInSync() }
                }
                15 -> ignoringOutages { phone.store.pull() }
                else -> ignoringOutages { phone.store.sync().also { phone.holdsLostFuture = false } }
            }
            checkOwnWritesShowOnce(phone)
        }
        for (phone in phones) phone.device.network = working
        for (phone in phones + phones) phone.store.sync()
        phones.forEach { checkView(it) }
        checkServer()
        phones.forEach { it.device.close() }
    }

    private suspend fun restore() {
        for (phone in phones) {
            phone.background?.cancelAndJoin()
            phone.holdsLostFuture = true
        }
        Service.restore()
    }

    private suspend fun write(phone: Phone, title: String) {
        val (orders, tasks) = listOf("#orders", "#tasks").map(app::named)
        val (order, task) = listOf(phone.pick("orders"), phone.pick("tasks")).map { mapOf("id" to it) }
        val (choice, number) = random.nextInt(9) to random.nextInt(1, 8)
        phone.store.transact {
            // The background may have taken a row since it was picked, or renamed the column.
            val parent = order.takeIf { it["id"] != null }?.let { get(orders, it) }
            val child = task.takeIf { it["id"] != null }?.let { get(tasks, it) }
            when (choice) {
                0, 1 -> {
                    val made = insert(orders, mapOf("team" to 1 + number % 2, "due" to number, "title" to title))
                    insert(tasks, mapOf("order_id" to made["id"]))
                }
                2 -> parent?.let { insert(tasks, mapOf("order_id" to it["id"])) }
                3 -> parent?.let { update(orders, it, mapOf("title" to title)) }
                4 -> parent?.let {
                    if (number <
                        3
                    ) {
                        delete(orders, it)
                    } else {
                        call("public.${app.named("#postpone")}", mapOf("order_id" to it["id"]))
                    }
                }
                5 -> child?.let { row ->
                    row.keys.find { it.startsWith("title") }?.let {
                        update(
                            tasks,
                            row,
                            mapOf(
                                it to title,
                            ),
                        )
                    }
                }
                else -> {
                    insert(app.named("#uses"), mapOf("device" to phone.name, "part" to number % 2, "amount" to number))
                    add(app.named("#parts"), mapOf("id" to number % 2), mapOf("used" to number))
                    phone.used += number
                }
            }
        }
    }

    private fun changeServer(step: Int) {
        val (person, team) = listOf("ann", "bob").random(random) to random.nextInt(1, 3)
        val statements = listOf(
            "insert into #members values ('$person', $team) on conflict do nothing",
            "insert into #members values ('$person', 3 - $team) on conflict do nothing",
            "delete from #members where person = '$person' and team = $team",
            "insert into #managers values ('bob') on conflict do nothing",
            "delete from #managers",
            "update #orders set title = 'office-$step', team = $team where id % 3 = $team",
            "insert into #orders (team, due) values ($team, 4)",
            "alter table #tasks rename $label to title$step",
            "alter table #tasks add extra$step int default $step",
        )
        app.sql(statements.random(random))
    }

    /** Nothing refuses a use of a part, so each shows exactly once from the moment that it is made. */
    private suspend fun checkOwnWritesShowOnce(phone: Phone) {
        val own = "select coalesce(sum(amount), 0) from #uses where device = '${phone.name}'"
        val unaccounted = "select (select sum(used) from #parts) - coalesce(sum(amount), 0) from #uses"
        assertEquals("${phone.used}", phone.device.value(own))
        if (!phone.holdsLostFuture) assertEquals("0", phone.device.value(unaccounted))
    }

    private suspend fun checkView(phone: Phone) {
        val user = phone.device.user
        val manager = "exists (select from #managers where person = '$user')"
        val ofTeam = "team in (select team from #members where person = '$user')"
        val views = mapOf(
            "id, team, due, title, price from #orders" to
                "id, team, due, title, case when $manager then price end from #orders where ($manager or $ofTeam) and due >= ${phone.from}",
            "id, order_id, $label from #tasks" to
                "id, order_id, $label from #tasks where order_id in (select id from #orders where $ofTeam)",
        ) + listOf("id, used from #parts", "id, device, part, amount from #uses").associateWith { it }
        for ((local, server) in views) {
            val width = local.count { it == ',' } + 1
            assertEquals(
                app.sql("select $server order by id"),
                phone.device.rows("select $local order by id", width),
                "${phone.name}: $local",
            )
        }
        assertEquals(0, phone.store.status.value.pending)
        checkOwnWritesShowOnce(phone)
    }

    private fun checkServer() {
        assertEquals("${phones.sumOf { it.used }}", app.sql("select sum(used) from #parts")[0][0])
        assertEquals(
            app.sql("select part, sum(amount) from #uses group by 1 order by 1"),
            app.sql("select id, used from #parts order by 1"),
        )
        assertTrue(app.sql("select count(*) from #tasks")[0][0]!!.toInt() > 0)
    }

    private inline fun ignoringOutages(work: () -> Unit) = try {
        work()
    } catch (failure: IOException) {
        val passing = if (failure is TidemarkException) {
            failure.status == 503
        } else {
            failure.javaClass ==
                IOException::class.java
        }
        if (!passing) throw failure else Unit
    }
}
