package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** {@code interval} as an ISO 8601 duration, which PostgreSQL reads alike under every IntervalStyle. */
final class IntervalType extends ValueType {
    private static final String FORM = "an ISO 8601 duration such as \"P1DT2H30M\"";

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        Interval interval = IntervalReader.read(text, from, to);
        if (interval == null) {
            return false;
        }
        interval.writeIso(out.append('"'));
        out.append('"');
        return true;
    }

    @Override
    String sqlText(JsonInput input) {
        return input.orRefuse(sqlTextOfBound(input.string(FORM)), FORM);
    }

    @Override
    boolean printsBySettings() {
        return true;
    }

    @Override
    String defaultText(String outputText) {
        String text = reprint(outputText, Interval::writeDefault);
        return text == null ? outputText : text;
    }

    @Override
    @Nullable
    String sqlTextOfBound(String bound) {
        String text = bound.strip();
        String infinity = DateTimeType.infinity(text);
        return infinity != null ? infinity : reprint(text, Interval::writeIso);
    }

    private static @Nullable String reprint(String given, BiConsumer<Interval, JsonBuffer> style) {
        byte[] text = Bytes.of(given);
        Interval interval = IntervalReader.read(text, 0, text.length);
        if (interval == null) {
            return null;
        }
        var out = new JsonBuffer(64);
        style.accept(interval, out);
        return out.toString();
    }
}
