package dev.tidemark.subscription.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Times;
import dev.tidemark.log.read.EntryJson;
import dev.tidemark.subscription.batch.BatchItem;
import dev.tidemark.subscription.definition.KafkaTarget;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import jakarta.ws.rs.DELETE;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the keys and envelopes of one shape of a table, as Debezium's connector and Kafka's JSON converter would. */
final class DebeziumTable {
    /** {@code lsn} is the version and then this many bits of the position, so that it sorts as the log does. */
    private static final int POSITION_BITS = 24;

    private static final String SOURCE_FIELDS =
            "version:string connector:string name:string db:string schema:string table:string"
                    + " snapshot:string ts_ms:int64 ts_us:int64 ts_ns:int64 sequence:string txId:int64 lsn:int64 xmin:int64"
                    + " id:string position:int32 actor:string context:string";
    private static final byte[] POSITION = EntryJson.member("position");
    private static final byte[] ACTOR = EntryJson.member("actor");
    private static final byte[] CONTEXT = EntryJson.member("context");

    private final String topic;
    private final Fields columns;
    private final Fields keyColumns;
    private final byte[] sourceStart;
    private final byte[] keyStart;
    private final byte[] valueStart;
    private final String end;

    DebeziumTable(KafkaTarget target, String database, Shape shape) {
        TableName name = shape.name();
        topic = (target.topicPrefix() + "." + name.schema() + "." + name.name()).replaceAll("[^\\w.-]", "_");
        columns = new Fields(shape.capturedColumns(), target.decimals());
        keyColumns = new Fields(shape.keyColumns(), target.decimals());
        sourceStart = new JsonBuffer()
                .appendAscii(",\"source\":{\"version\":\"tidemark\",\"connector\":\"postgresql\",\"name\":")
                .appendString(target.topicPrefix())
                .appendAscii(",\"db\":")
                .appendString(database)
                .appendAscii(",\"schema\":")
                .appendString(name.schema())
                .appendAscii(",\"table\":")
                .appendString(name.name())
                .toByteArray();
        keyStart = target.schemas() ? beforePayload(keyColumns.schema(topic + ".Key", false)) : new byte[0];
        valueStart = target.schemas() ? beforePayload(envelopeSchema()) : new byte[0];
        end = target.schemas() ? "}" : "";
    }

    String topic() {
        return topic;
    }

    JsonBuffer writeKey(byte[] key, JsonBuffer out) {
        return keyColumns.write(key, out.append(keyStart)).appendAscii(end);
    }

    /** A table that is tracked without values has its key in the place of its rows. */
    JsonBuffer writeEnvelope(BatchItem item, byte[] id, JsonBuffer out) {
        Entry entry = item.entry();
        byte[] before = entry.op() == Op.DELETE && !entry.hasBefore() ? entry.key() : entry.before();
        byte[] after = entry.op() != Op.DELETE && entry.after() == null ? entry.key() : entry.after();
        columns.write(before, out.append(valueStart).appendAscii("{\"before\":"));
        columns.write(after, out.appendAscii(",\"after\":"));
        writeSource(item, id, out);
        out.appendAscii(",\"transaction\":null,\"op\":\"").append(opOf(item)).append('"');
        return writeTimes(Times.micros(Instant.now()), out).append('}').appendAscii(end);
    }

    private void writeSource(BatchItem item, byte[] id, JsonBuffer out) {
        Entry entry = item.entry();
        out.append(sourceStart).appendAscii(item.inSnapshot() ? ",\"snapshot\":\"true\"" : ",\"snapshot\":\"false\"");
        writeTimes(entry.committedMicros(), out)
                .appendAscii(",\"sequence\":null,\"txId\":")
                .appendLong(entry.version());
        out.appendAscii(",\"lsn\":")
                .appendLong((entry.version() << POSITION_BITS) + Math.min(entry.position(), (1 << POSITION_BITS) - 1));
        out.appendAscii(",\"xmin\":null,\"id\":\"").append(id).append('"').append(POSITION);
        if (item.inSnapshot()) {
            out.appendNull();
        } else {
            out.appendLong(entry.position());
        }
        EntryJson.writeText(ACTOR, entry.actor(), out);
        EntryJson.writeText(CONTEXT, entry.context(), out);
        out.append('}');
    }

    private static JsonBuffer writeTimes(long micros, JsonBuffer out) {
        out.appendAscii(",\"ts_ms\":")
                .appendLong(micros / 1000)
                .appendAscii(",\"ts_us\":")
                .appendLong(micros);
        return out.appendAscii(",\"ts_ns\":").appendLong(micros * 1000);
    }

    private static char opOf(BatchItem item) {
        return switch (item.entry().op()) {
            case INSERT -> item.inSnapshot() ? 'r' : 'c';
            case UPDATE -> 'u';
            case DELETE -> 'd';
            default -> 't';
        };
    }

    private ObjectNode envelopeSchema() {
        var fields = new ArrayList<>(List.of(
                columns.schema(topic + ".Value", true).put("field", "before"),
                columns.schema(topic + ".Value", true).put("field", "after"),
                DebeziumType.struct("io.debezium.connector.postgresql.Source", plain(SOURCE_FIELDS))
                        .put("version", 1)
                        .put("field", "source"),
                DebeziumType.struct("event.block", plain("id:string total_order:int64 data_collection_order:int64"))
                        .put("optional", true)
                        .put("version", 1)
                        .put("field", "transaction")));
        fields.addAll(plain("op:string ts_ms:int64 ts_us:int64 ts_ns:int64"));
        return DebeziumType.struct(topic + ".Envelope", fields).put("version", 2);
    }

    private static List<ObjectNode> plain(String namesAndTypes) {
        return Stream.of(namesAndTypes.split(" ", -1))
                .map(field -> field.split(":", 2))
                .map(field -> DebeziumType.schemaOf(field[1]).put("field", field[0]))
                .toList();
    }

    private static byte[] beforePayload(ObjectNode schema) {
        return ("{\"schema\":" + schema + ",\"payload\":").getBytes(UTF_8);
    }

    /** Some columns, in the order in which whole rows list them. */
    private static final class Fields {
        private final List<String> names;
        private final List<DebeziumType> types;

        Fields(List<Column> columns, KafkaTarget.Decimals decimals) {
            names = columns.stream().map(Column::name).toList();
            types = columns.stream()
                    .map(column -> DebeziumType.of(column.form(), column.type(), decimals))
                    .toList();
        }

        JsonBuffer write(byte @Nullable [] json, JsonBuffer out) {
            if (json == null) {
                return out.appendNull();
            }
            var row = JsonRow.of(json);
            out.append('{');
            for (int member = 0; member < row.size(); member++) {
                int column = member < names.size() && row.hasName(member, names.get(member))
                        ? member
                        : names.indexOf(row.name(member));
                row.writeName(member, member == 0 ? out : out.append(','));
                types.get(column).write(json, row.valueFrom(member), row.valueTo(member), out.append(':'));
            }
            return out.append('}');
        }

        ObjectNode schema(String name, boolean optional) {
            var fields = IntStream.range(0, names.size())
                    .mapToObj(i -> types.get(i)
                            .schema()
                            .deepCopy()
                            .put("optional", optional)
                            .put("field", names.get(i)))
                    .toList();
            return DebeziumType.struct(name, fields).put("optional", optional);
        }
    }
}
