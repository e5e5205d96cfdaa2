package dev.tidemark.bench.rig;

import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's own JSON converter. */
public final class ConnectJson {
    private final JsonConverter converter = new JsonConverter();

    public ConnectJson(boolean schemas) {
        converter.configure(Map.of("schemas.enable", schemas), false);
    }

    public byte @Nullable [] key(SourceRecord record) {
        return of(record.keySchema(), record.key());
    }

    public byte @Nullable [] value(SourceRecord record) {
        return of(record.valueSchema(), record.value());
    }

    public byte @Nullable [] of(Schema schema, Object value) {
        return converter.fromConnectData("", schema, value);
    }
}
