package dev.tidemark.bench.rig;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.CpuClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The packaged service in a process of its own, with only its addresses and secrets set. */
public final class Service implements AutoCloseable {
    private final String jwtSecret = UUID.randomUUID().toString();
    private final String database;
    private final Postgres postgres;
    private final Session sql;
    private final Http admin;
    private final Process process;

    Service(Postgres postgres, String database, List<String> jvmOptions, Path log) throws Exception {
        this.postgres = postgres;
        this.database = database;
        String adminKey = UUID.randomUUID().toString();
        admin = new Http(Programs.freePort(), "Bearer " + adminKey);
        sql = postgres.connect(database);
        List<String> command = new ArrayList<>(List.of("java", "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", Programs.located("TIDEMARK_JAR").toString()));
        process = Programs.start(
                command,
                Map.of(
                        "TIDEMARK_DATABASE_URL",
                        postgres.url(database),
                        "TIDEMARK_ADMIN_KEY",
                        adminKey,
                        // One JWT stands for many users' polls.
                        "TIDEMARK_LIMITS_USER_REQUESTS_PER_SECOND",
                        "100000",
                        "TIDEMARK_JWT_SECRET",
                        jwtSecret,
                        "QUARKUS_HTTP_PORT",
                        String.valueOf(admin.port())),
                log);
    }

    public Http admin() {
        return admin;
    }

    public Http user(String name) throws JOSEException {
        var claims = new JWTClaimsSet.Builder()
                .subject(name)
                .claim("exp", Instant.now().getEpochSecond() + 3600)
                .build();
        var token = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims);
        token.sign(new MACSigner(jwtSecret));
        return new Http(admin.port(), "Bearer " + token.serialize());
    }

    public String database() {
        return database;
    }

    /** The benchmark's own session in the service's database. */
    public Session sql() {
        return sql;
    }

    public Session connect() throws SQLException {
        return postgres.connect(database);
    }

    public void track(String table) throws IOException {
        admin.send("PUT", "/v1/tables/" + table, "{}");
    }

    /** Lets each user read and write the table's rows whose owner they are. The collection takes the table's name. */
    public void shareByOwner(String table) throws IOException {
        admin.send("PUT", "/v1/collections/" + table, """
                {"tables": [{"table": "%s", "where": {"owner": {"claim": "sub"}}, "write": ["insert", "update", "delete"]}]}
                """.formatted(table));
    }

    public String token(String table) throws IOException {
        return admin.json("/v1/token?table=" + table).required("token").asText();
    }

    /** Waits until everything committed is in the log, and gives the newest version. */
    public long seal() throws IOException {
        return admin.json("/v1/token").required("version").asLong();
    }

    /** Also waits for the integrity chain and the tallies, whose work would otherwise fall into the next contender's turn. */
    public void catchUp() throws IOException {
        admin.get("/v1/integrity/digest");
        admin.get("/v1/activity?from=-PT1M&partial=true");
    }

    public long entriesAfter(long version) throws SQLException {
        return sql.number("select coalesce(sum(entries), 0) from tidemark.commit where version > " + version);
    }

    /** Does now what autovacuum and the checkpointer would otherwise do in the middle of a timed run. */
    public void settle() throws IOException, SQLException {
        catchUp();
        sql.run("vacuum analyze");
        sql.run("checkpoint");
    }

    /** Reads the clocks of the service and of its database sessions. */
    public CpuClock cpu() throws SQLException {
        List<Long> processes = new ArrayList<>(backends());
        processes.add(pid());
        return CpuClock.read(processes);
    }

    public long pid() {
        return process.pid();
    }

    /** The process ids of the database sessions of all replicas on this database. */
    public List<Long> backends() throws SQLException {
        return sql
                .texts(
                        "select pid from pg_stat_activity where application_name = 'tidemark' and datname = current_database()")
                .stream()
                .map(Long::valueOf)
                .toList();
    }

    public double residentMegabytes() throws IOException {
        String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
        return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1024.0;
    }

    @Override
    public void close() throws SQLException {
        Programs.stop(process);
        sql.close();
    }

    void awaitReady() throws Exception {
        Check.eventually("the service", () -> {
            Check.that(process.isAlive(), "The service ended.");
            return admin.answers("/q/health/ready");
        });
    }
}
