package dev.tidemark.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Follows the format in docs/integrity.md, and shares no code with the service. Throws if the log does not verify. */
final class IndependentVerifier {
    private record Member(String name, byte[] spelling, byte[] value) {}

    private static final byte[] NOTHING = {};
    private static final String MICROS = "(extract(epoch from %s) * 1000000)::bigint";

    private final TestDatabase db;
    private final Map<Long, JsonNode> purges = new HashMap<>();
    private int entries;

    IndependentVerifier(TestDatabase db) {
        this.db = db;
    }

    /** Returns the number of entries hashed. */
    int verify(String digest) throws IOException {
        var links = db.query("select * from tidemark.chain order by link");
        var digests = new ArrayList<String>();
        byte[] hash = new byte[32];
        for (var link : links) {
            hash = sha256(hash, utf8(link.get("kind") + " " + link.get("ref") + " " + link.get("body")));
            assertThat(link.get("hash")).isEqualTo(hash);
            digests.add(digests.size() + 1 + "-" + hex(hash));
            checkRecord(link);
        }
        assertThat(digests).contains(digest);
        var covered = TestJson.parse("{\"version\": " + Long.MIN_VALUE + ", \"position\": " + Integer.MIN_VALUE + "}");
        for (var link : links) {
            if (link.get("kind").equals("block")) {
                var block = TestJson.parse((String) link.get("body"));
                assertThat(block.get("after")).isEqualTo(covered);
                covered = block.get("until");
                checkBlock((Long) link.get("link"), block);
            }
        }
        return entries;
    }

    private void checkRecord(Map<String, Object> link) {
        var body = (String) link.get("body");
        long ref = (Long) link.get("ref");
        switch ((String) link.get("kind")) {
            case "shape" ->
                assertThat(rowHash("shape", "id, table_id, version, position, body", ref))
                        .isEqualTo(body);
            case "event" ->
                assertThat(rowHash(
                                "admin_event",
                                "id, " + MICROS.formatted("at") + ", actor, action, subject, details",
                                ref))
                        .isEqualTo(body);
            case "purge" -> purges.put(ref, TestJson.parse(body));
            case "erasure" -> {
                var rows = db.list(
                        "select * from tidemark.chain_redaction where link = ? order by version, position, field",
                        row -> join(
                                int64(row.getLong("version")),
                                int32(row.getInt("position")),
                                int32(row.getInt("field")),
                                blob(row.getBytes("commitment"))),
                        link.get("link"));
                assertThat(hex(sha256(rows.toArray(byte[][]::new))))
                        .isEqualTo(TestJson.parse(body).get("redactions").asText());
            }
            default -> assertThat(link.get("kind")).isEqualTo("block");
        }
    }

    private String rowHash(String table, String columns, long id) {
        return hex(sha256(utf8(db.string(
                "select jsonb_build_array(" + columns + ")::text from tidemark." + table + " where id = ?", id))));
    }

    private void checkBlock(long link, JsonNode block) throws IOException {
        var bySegment = db
                .query(
                        """
                        select l.*, case op when 'S' then 0 else l.table_id end::bigint as segment, uuid_send(row_id) as row_bytes,
                               %s as time, %s as sealed, c.entries, s.salts,
                               (select body::text from tidemark.shape where id = shape_id) as shape
                          from tidemark.assembled_log l left join tidemark.commit c using (version)
                          left join tidemark.chain_salt s using (version, position)
                         where (version, position) > (?, ?) and (version, position) <= (?, ?)
                         order by version, position""".formatted(MICROS.formatted("l.committed_at"), MICROS.formatted("sealed_at")),
                        block.at("/after/version").asLong(),
                        block.at("/after/position").asInt(),
                        block.at("/until/version").asLong(),
                        block.at("/until/position").asInt())
                .stream()
                .filter(entry -> !isPurged((Long) entry.get("segment"), (Long) entry.get("version"), Long.MIN_VALUE))
                .collect(Collectors.groupingBy(entry -> (Long) entry.get("segment")));
        for (var summary : block.get("segments")) {
            long table = summary.get("table").asLong();
            if (!isPurged(
                    table, summary.get("version").asLong(), summary.get("time").asLong())) {
                checkSegment(link, summary, bySegment.remove(table));
            }
        }
        assertThat(bySegment).isEmpty();
    }

    private void checkSegment(long link, JsonNode summary, List<Map<String, Object>> rows) throws IOException {
        long table = summary.get("table").asLong();
        var stored = db.query("select * from tidemark.chain_segment where link = ? and table_id = ?", link, table)
                .get(0);
        byte[] state = new byte[48];
        if (stored.get("resume") instanceof byte[] resume) {
            state = resume;
            assertThat(isPurged(
                            table,
                            ByteBuffer.wrap(state).getLong(32),
                            ByteBuffer.wrap(state).getLong(40)))
                    .isTrue();
        }
        int index = (Integer) stored.get("purged");
        for (var row : rows) {
            byte[] salt = salt((byte[]) stored.get("seed"), (byte[]) stored.get("salts"), index++);
            state = join(
                    sha256(state, entry(row, salt)), int64((Long) row.get("version")), int64((Long) row.get("time")));
            entries++;
        }
        assertThat(index).isEqualTo(summary.get("entries").asInt());
        assertThat(state)
                .isEqualTo(join(
                        HexFormat.of().parseHex(summary.get("hash").asText()),
                        int64(summary.get("version").asLong()),
                        int64(summary.get("time").asLong())));
    }

    private byte[] entry(Map<String, Object> row, byte[] salt) throws IOException {
        boolean ddl = row.get("op").equals("S");
        byte[] after = (byte[]) row.get("after");
        byte[] before = (byte[]) row.get("before");
        if (row.get("shared_head") instanceof Integer head) {
            int tail = (Integer) row.get("shared_tail");
            before = join(
                    Arrays.copyOf(after, head), before, Arrays.copyOfRange(after, after.length - tail, after.length));
        }
        byte[] key = join(blob(row.get("row_bytes")), blob(row.get("key")), blob(row.get("previous_key")));
        var fields = new FieldWriter(row, salt);
        return join(
                int64((Long) row.get("version")),
                int32((Integer) row.get("position")),
                int64((Long) row.get("time")),
                int32((Integer) row.get("table_id")),
                int32((Integer) row.get("shape_id")),
                utf8(row.get("op")),
                int64(ddl ? 0 : (Long) row.get("sealed")),
                int32(ddl ? 0 : (Integer) row.get("entries")),
                blob(row.get("db_user")),
                blob(row.get("db_role")),
                fields.next("$key", key.length == 12 ? null : key, key.length == 12),
                fields.next("$actor", utf8(row.get("actor")), row.get("actor") == null),
                fields.next("$context", (byte[]) row.get("context"), row.get("context") == null),
                after == null && before == null && !row.get("op").equals("U")
                        ? join(
                                new byte[] {0},
                                blob(row.get("changed")),
                                blob(row.get("detail")),
                                blob(null),
                                blob(null))
                        : columns(row, members(after), members(before), fields));
    }

    private byte[] columns(Map<String, Object> row, List<Member> after, List<Member> before, FieldWriter fields)
            throws IOException {
        var columns = new ArrayList<>(row.get("after") == null ? before : after);
        if (row.get("after") == null && row.get("before") == null) {
            for (var column : TestJson.parse((String) row.get("shape")).get("columns")) {
                if (column.get("captured").asBoolean()) {
                    columns.add(new Member(column.get("name").asText(), NOTHING, NOTHING));
                }
            }
        }
        var changed = row.get("changed") instanceof byte[] list
                ? List.of(TestJson.MAPPER.readValue(list, String[].class))
                : List.<String>of();
        var texts = new HashMap<String, byte[]>();
        for (var part : members((byte[]) row.get("detail"))) {
            assertThat(part.name()).isEqualTo("beforeText");
            members(part.value()).forEach(text -> texts.put(text.name(), text.value()));
        }
        var names = columns.stream().map(Member::name).toList();
        var secrets = changed.stream().dropWhile(names::contains).toList();
        assertThat(names).noneMatch(secrets::contains).containsAll(texts.keySet());
        int form = 1
                + (row.get("after") == null ? 0 : 2)
                + (row.get("before") == null ? 0 : 4)
                + (row.get("changed") == null ? 0 : 8)
                + (secrets.isEmpty() ? 0 : 16);
        byte[] out = join(new byte[] {(byte) form}, int32(columns.size()));
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.get(i).name();
            byte[] newValue = after.isEmpty() ? NOTHING : after.get(i).value();
            byte[] oldValue = before.isEmpty() ? NOTHING : before.get(i).value();
            assertThat(before.isEmpty() ? name : before.get(i).name()).isEqualTo(name);
            byte[] value = join(
                    new byte[] {(byte) (changed.contains(name) ? 1 : 0)},
                    newValue,
                    new byte[] {0},
                    Arrays.equals(oldValue, newValue) ? NOTHING : oldValue,
                    new byte[] {0},
                    texts.getOrDefault(name, NOTHING));
            boolean blank = new String(value, UTF_8).matches("\0(null\0|\0null|\0)\0");
            out = join(out, columns.get(i).spelling(), fields.next(name, value, blank));
        }
        byte[] list = TestJson.MAPPER.writeValueAsBytes(secrets);
        return secrets.isEmpty() ? out : join(out, blob(Arrays.copyOfRange(list, 1, list.length - 1)));
    }

    /** Numbers an entry's fields as they are written. */
    private final class FieldWriter {
        private final Map<String, Object> row;
        private final byte[] salt;
        private int number;

        FieldWriter(Map<String, Object> row, byte[] salt) {
            this.row = row;
            this.salt = salt;
        }

        byte[] next(String name, byte[] value, boolean blank) {
            int field = number++;
            var redactions = row.get("erased") == null
                    ? List.<Map<String, Object>>of()
                    : db.query("""
                    select commitment, body from tidemark.chain_redaction join tidemark.chain using (link)
                     where version = ? and position = ? and field = ? and kind = 'erasure' and ref = ?""", row.get("version"), row.get("position"), field, row.get("segment"));
            if (!redactions.isEmpty()) {
                assertThat(blank).isTrue();
                assertThat(TestJson.parse((String) redactions.get(0).get("body"))
                                .get("erased"))
                        .extracting(JsonNode::asText)
                        .contains(name);
                return join(new byte[] {1}, (byte[]) redactions.get(0).get("commitment"));
            }
            byte[] kept = (byte[]) row.get("salts");
            return value == null
                    ? new byte[] {0}
                    : join(new byte[] {1}, sha256(salt(kept == null ? salt : null, kept, field), value));
        }
    }

    private boolean isPurged(long table, long version, long time) {
        var purge = purges.get(table);
        return purge != null
                && version <= purge.get("version").asLong()
                && time <= purge.get("time").asLong();
    }

    private static List<Member> members(byte[] image) throws IOException {
        var members = new ArrayList<Member>();
        if (image == null) {
            return members;
        }
        try (var parser = TestJson.MAPPER.createParser(image)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                int nameFrom = (int) parser.currentTokenLocation().getByteOffset();
                parser.nextToken();
                int from = (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren().finishToken();
                int to = (int) parser.currentLocation().getByteOffset();
                members.add(new Member(
                        name, Arrays.copyOfRange(image, nameFrom, from - 1), Arrays.copyOfRange(image, from, to)));
            }
        }
        return members;
    }

    /** One of the salts that a seed stretches to, or without a seed one of a list. */
    static byte[] salt(byte[] seed, byte[] listed, int index) {
        return seed == null
                ? Arrays.copyOfRange(listed, index * 16, index * 16 + 16)
                : Arrays.copyOfRange(sha256(seed, int32(index / 2)), index % 2 * 16, index % 2 * 16 + 16);
    }

    static byte[] sha256(byte[]... parts) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(join(parts));
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static byte[] blob(Object value) {
        byte[] bytes = value instanceof byte[] raw ? raw : utf8(value);
        return bytes == null ? int32(-1) : join(int32(bytes.length), bytes);
    }

    private static byte[] join(byte[]... parts) {
        var out = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] utf8(Object text) {
        return text == null ? null : text.toString().getBytes(UTF_8);
    }

    private static byte[] int32(int value) {
        return ByteBuffer.allocate(4).putInt(value).array();
    }

    private static byte[] int64(long value) {
        return ByteBuffer.allocate(8).putLong(value).array();
    }

    private static String hex(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }
}
