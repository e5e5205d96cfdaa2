package dev.tidemark.log.key;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.problem.ApiException;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Respells a key that a caller typed as the log holds it, for {@link RowId}. */
public final class TypedKey {
    private static final Pattern SCALED = Pattern.compile("numeric\\(\\d+,(\\d+)\\)");
    private static final Pattern PADDED = Pattern.compile("character\\((\\d+)\\)");
    private static final Pattern DECIMAL = Pattern.compile("\"-?\\d+(\\.\\d+)?\"");

    private TypedKey() {}

    public static byte[] parse(Table table, String json) {
        return parse(table.requireKey().shape(), json);
    }

    public static byte[] parse(Shape shape, String json) {
        var given = JsonRow.ofInput(json);
        List<String> names = shape.keyColumns().stream().map(Column::name).toList();
        if (names.isEmpty() || !Set.copyOf(given.names()).equals(Set.copyOf(names))) {
            throw ApiException.invalid(
                    "key names " + given.names() + ", but the key of " + shape.name() + " is " + names + ".",
                    "Give exactly those columns.");
        }
        var key = new JsonBuffer();
        for (Column column : shape.keyColumns()) {
            byte[] value = spell(shape, column, Objects.requireNonNull(given.raw(column.name())))
                    .getBytes(StandardCharsets.UTF_8);
            key.append(key.size() == 0 ? '{' : ',')
                    .appendString(column.name())
                    .append(':')
                    .append(value);
        }
        return key.append('}').toByteArray();
    }

    /** Pads as the column's type does. It never rounds or cuts, which would name another row. */
    private static String spell(Shape shape, Column column, String json) {
        var type = shape.typeOf(column);
        String canonical = type.canonicalJson(json);
        var scaled = SCALED.matcher(column.type());
        if (scaled.matches() && DECIMAL.matcher(canonical).matches()) {
            var number = new BigDecimal(canonical.substring(1, canonical.length() - 1)).stripTrailingZeros();
            int scale = Math.max(number.scale(), Integer.parseInt(scaled.group(1)));
            return '"' + number.setScale(scale).toPlainString() + '"';
        }
        var padded = PADDED.matcher(column.type());
        String text = padded.matches() ? type.toSqlText(json) : null;
        if (text != null) {
            int missing = Integer.parseInt(padded.group(1)) - text.codePointCount(0, text.length());
            return new JsonBuffer()
                    .appendString(text + " ".repeat(Math.max(0, missing)))
                    .toString();
        }
        return canonical;
    }
}
