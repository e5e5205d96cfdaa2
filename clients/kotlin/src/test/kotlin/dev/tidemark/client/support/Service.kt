package dev.tidemark.client.support

import okhttp3.MediaType.Companion.toMediaType
import okhttp3.OkHttpClient
import okhttp3.Request
import okhttp3.RequestBody.Companion.toRequestBody
import okio.ByteString.Companion.encodeUtf8
import java.io.File
import java.lang.management.ManagementFactory
import java.net.URI
import java.nio.file.Files
import java.sql.DriverManager
import java.util.UUID
import kotlin.concurrent.thread

/** A backup or restore ends the service's connections, and each of them then fails one request. */
val http = OkHttpClient.Builder().addInterceptor { chain ->
    var response = chain.proceed(chain.request())
    repeat(100) {
        if (response.code == 503) response = response.use { chain.request() }.let(chain::proceed)
    }
    response
}.build()

/** Starts a JVM that compiles as this one does: quickly for tests, and fully for the benchmark. */
val java = listOf(File(System.getProperty("java.home"), "bin/java").path) +
    ManagementFactory.getRuntimeMXBean().inputArguments.filter { it.startsWith("-XX:Tiered") }

/** The packaged service with its embedded database, started once for all tests. */
object Service {
    val directory: File = Files.createTempDirectory("tidemark").toFile()
    private val secret = UUID.randomUUID().toString()
    private val adminKey = UUID.randomUUID().toString()
    val url: String
    private val database: URI

    init {
        val builder = ProcessBuilder(java + listOf("-Xmx256m", "-jar", System.getProperty("tidemark.jar")))
        builder.environment() += mapOf(
            "QUARKUS_HTTP_PORT" to "0",
            "QUARKUS_SHUTDOWN_TIMEOUT" to "1s",
            "TIDEMARK_DATA_DIR" to Files.createTempDirectory("tidemark").toString(),
            "TIDEMARK_ADMIN_KEY" to adminKey,
            "TIDEMARK_JWT_SECRET" to secret,
        )
        val process = builder.redirectErrorStream(true).start()
        val cleanUp = thread(start = false) {
            process.toHandle().destroy()
            process.waitFor()
            listOf(directory, File(builder.environment().getValue("TIDEMARK_DATA_DIR"))).forEach {
                it.deleteRecursively()
            }
        }
        Runtime.getRuntime().addShutdownHook(cleanUp)
        val output = process.inputStream.bufferedReader()
        val banner = StringBuilder()
        while ("  Database " !in banner) {
            banner.appendLine(checkNotNull(output.readLine()) { "The service did not start. Is it packaged?\n$banner" })
        }
        thread(isDaemon = true) { File("target/service.log").writer().use(output::copyTo) }
        url = Regex("Console +(\\S+)/").find(banner)!!.groupValues[1]
        database = URI(Regex(" {2}Database +(\\S+)").find(banner)!!.groupValues[1])
    }

    private var connection = connect(database.path.drop(1))

    fun sql(text: String): List<List<String?>> = connection.createStatement().use { statement ->
        if (!statement.execute(text)) return emptyList()
        val rows = statement.resultSet
        buildList { while (rows.next()) add((1..rows.metaData.columnCount).map(rows::getString)) }
    }

    fun admin(method: String, path: String, body: String? = null) {
        val content = if (method == "GET") null else body.orEmpty().toRequestBody("application/json".toMediaType())
        val request = Request.Builder().url(url + path).method(method, content)
        http.newCall(request.header("Authorization", "Bearer $adminKey").build()).execute().use {
            check(it.isSuccessful) { "$method $path answered ${it.code}: ${it.body?.string()}" }
        }
    }

    fun jwt(user: String, seconds: Long = 3600): String {
        val expiry = System.currentTimeMillis() / 1000 + seconds
        val signed = listOf("""{"alg":"HS256"}""", """{"sub":"$user","exp":$expiry}""")
            .joinToString(".") { it.encodeUtf8().base64Url().trimEnd('=') }
        return "$signed.${signed.encodeUtf8().hmacSha256(secret.encodeUtf8()).base64Url().trimEnd('=')}"
    }

    fun backUp() = whileAway { name ->
        listOf(
            "drop database if exists backup",
            "alter database $name allow_connections false",
            "select pg_terminate_backend(pid) from pg_stat_activity where datname = '$name'",
            "create database backup template $name",
            "alter database $name allow_connections true",
        )
    }

    fun restore() {
        connect("backup").use { it.createStatement().execute("delete from tidemark.boot") }
        whileAway { name -> listOf("drop database $name with (force)", "alter database backup rename to $name") }
    }

    private fun whileAway(statements: (database: String) -> List<String>) {
        val name = database.path.drop(1)
        connection.close()
        connect("template1").use { other -> statements(name).forEach { other.createStatement().execute(it) } }
        connection = connect(name)
        while (runCatching { admin("GET", "/v1/token") }.isFailure) Thread.yield()
    }

    private fun connect(name: String) = DriverManager.getConnection(
        "jdbc:postgresql://${database.host}:${database.port}/$name",
        database.userInfo.substringBefore(':'),
        database.userInfo.substringAfter(':'),
    )
}
