package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SystemPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostGisIT {
    @Test // G6
    void geometryIsTheSameInChangesAndSyncAndIsAcceptedBack(@TempDir Path scratch) throws Exception {
        try (var cluster = SystemPostgres.create(scratch, Map.of());
                var db = cluster.database()) {
            SystemPostgres.assumeInstalled(
                    db.number("select count(*) from pg_available_extensions where name = 'postgis'") > 0, "PostGIS");
            db.execute(
                    "create extension postgis; create table t (id int primary key, g geometry(point, 4326), many geometry[])");
            try (var service = ServiceProcess.start(db)) {
                var api = service.api();
                var reader = api.track(TableName.parse("t")).readerFromNow();
                db.execute(
                        "insert into t values (1, 'SRID=4326;POINT(1.5 2)', array['POINT(0 1)', 'LINESTRING(0 0, 1 1)']::geometry[])");
                JsonNode logged = reader.poll().get(0).get("after");
                assertThat(logged.get("g").asText()).isEqualTo(db.string("select textin(geometry_out(g)) from t"));
                assertThat(api.get("/v1/sync", "table", "t").items())
                        .extracting(item -> item.get("row"))
                        .contains(logged);

                db.execute("delete from t");
                api.put(
                                "/v1/collections/map",
                                Map.of(
                                        "tables",
                                        List.of(Map.of("table", "t", "where", "all", "write", List.of("insert")))))
                        .ok();
                var mutation = Map.of("table", "t", "op", "insert", "values", logged);
                var push = Map.of(
                        "collection", "map",
                        "clientId", "phone",
                        "transactions", List.of(Map.of("id", "1", "mutations", List.of(mutation))));
                assertThat(api.asUser("ann")
                                .post("/v1/push", push)
                                .ok()
                                .at("/results/0/status")
                                .asText())
                        .isEqualTo("applied");
                assertThat(reader.poll("op", "insert").get(0).get("after")).isEqualTo(logged);
            }
        }
    }
}
