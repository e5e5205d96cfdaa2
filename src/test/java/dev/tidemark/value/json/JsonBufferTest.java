package dev.tidemark.value.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Fuzz;
import dev.tidemark.value.Json;
import dev.tidemark.value.type.DateTimeParts;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class JsonBufferTest {
    @Test
    void writesNumbersAsTextAndAsRawBytes() {
        assertThat(new JsonBuffer(0).appendLong(Long.MIN_VALUE)).hasToString("-9223372036854775808");
        Fuzz.run(2_000, random -> {
            long value = random.nextLong() >> random.nextInt(64);
            assertThat(new JsonBuffer(0).appendLong(value)).hasToString(Long.toString(value));

            var raw = new JsonBuffer(0)
                    .appendInt32((int) value)
                    .appendInt16((int) value)
                    .appendInt64(value);
            assertThat(raw.toByteArray())
                    .isEqualTo(ByteBuffer.allocate(14)
                            .putInt((int) value)
                            .putShort((short) value)
                            .putLong(value)
                            .array());
        });
    }

    @Test
    void writesTimestampsWithSixFractionDigits() {
        assertThat(timestamp(0)).hasToString("\"1970-01-01T00:00:00.000000Z\"");
        Fuzz.run(2_000, random -> {
            long micros = random.nextLong() >> 11;
            String text = Json.parse(timestamp(micros).toString()).asText();
            assertThat(text).hasSize(27);
            assertThat(Instant.parse(text)).isEqualTo(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
        });
    }

    @Test
    void keepsEveryCharacterAndReplacesOnlyBrokenBytes() {
        Fuzz.run(20_000, random -> {
            byte[] text = new byte[random.nextInt(20)];
            random.nextBytes(text);
            var out = new JsonBuffer(0).appendString(text, 0, text.length);
            Json.assertOneLineOfJson(out);
            assertThat(Json.parse(out.toString()).asText().replace("\ufffd", ""))
                    .isEqualTo(new String(text, StandardCharsets.UTF_8).replace("\ufffd", ""));
        });
    }

    @Test
    void letsGoOfAHugeArray() {
        var out = new JsonBuffer().append(new byte[20 << 20]);
        out.clear();
        assertThat(out.array().length).isLessThan(1 << 20);
    }

    private static JsonBuffer timestamp(long micros) {
        var out = new JsonBuffer();
        DateTimeParts.writeFixedWidth(micros, out);
        return out;
    }
}
