package dev.tidemark.value.type;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of one PostgreSQL type, in both directions. Immutable and thread-safe.
 *
 * <p>It reads text printed with an ISO {@code DateStyle} and a positive {@code extra_float_digits}. Whatever else
 * the printing session had set makes no difference to the JSON.
 */
public abstract class ValueType {
    ValueType() {}

    /** Builds the type that {@code tidemark.describe_type} described. */
    public static ValueType of(JsonNode descriptor) {
        String kind = descriptor.path("kind").asText();
        return switch (kind) {
            case "text" -> new TextType(false);
            case "reg" -> new TextType(true);
            case "uuid" -> new UuidType();
            case "bool" -> new BooleanType();
            case "int4" -> IntegerType.INT4;
            case "int8" -> IntegerType.INT8;
            case "unsigned" -> IntegerType.UNSIGNED;
            case "numeric" -> new NumericType();
            case "float4" -> new FloatType(true);
            case "float8" -> new FloatType(false);
            case "money" ->
                new MoneyType(
                        descriptor.path("scale").asInt(),
                        descriptor.path("point").asText());
            case "date" -> DateTimeType.DATE;
            case "time" -> DateTimeType.TIME;
            case "timetz" -> DateTimeType.TIMETZ;
            case "timestamp" -> DateTimeType.TIMESTAMP;
            case "timestamptz" -> DateTimeType.TIMESTAMPTZ;
            case "interval" -> new IntervalType();
            case "bytea" -> new ByteaType();
            case "json" -> new JsonType(descriptor.path("verbatim").asBoolean());
            case "array" ->
                new ArrayType(
                        of(descriptor.path("element")),
                        descriptor.path("delimiter").asText().charAt(0));
            case "composite" -> new CompositeType(descriptor.path("fields"));
            case "range" -> new RangeType(of(descriptor.path("subtype")), false);
            case "multirange" -> new RangeType(of(descriptor.path("subtype")), true);
            default -> throw new IllegalArgumentException("A type descriptor has the unknown kind \"" + kind + "\".");
        };
    }

    /**
     * Writes a value, given as PostgreSQL's UTF-8 output text, as valid JSON on one line. Text that does not fit this
     * type becomes a JSON string, so one bad value never stops a feed.
     */
    public final void writeJson(byte[] text, int from, int to, JsonBuffer out) {
        int start = out.size();
        if (!tryWriteJson(text, from, to, out)) {
            out.truncate(start);
            out.appendString(text, from, to);
        }
    }

    /** Whether the value's text names catalog objects, and so is qualified by the printing session's search_path. */
    public boolean dependsOnSearchPath() {
        return false;
    }

    /**
     * Turns a caller's JSON into PostgreSQL input text, or JSON null into null. The text means the same under any
     * session settings, except that money needs the database's own {@code lc_monetary}. PostgreSQL may still refuse it,
     * with an SQLSTATE of class 22 or 23: lengths, enum labels and domain checks are not known here.
     *
     * @throws dev.tidemark.problem.ApiException naming the expected form, if the JSON does not have it
     */
    public final @Nullable String toSqlText(String rawJson) {
        JsonInput input = JsonInput.parse(rawJson);
        return input.isNull() ? null : sqlText(input);
    }

    /**
     * Respells a caller's JSON as {@link #writeJson} would give it. What only the database knows is left as given: the
     * padding and rounding of {@code char(n)} or {@code numeric(p,s)}, the member order of {@code jsonb}, and the
     * spelling of types that travel as their text.
     */
    public final String canonicalJson(String rawJson) {
        String sqlText = toSqlText(rawJson);
        if (sqlText == null) {
            return "null";
        }
        byte[] text = Bytes.of(sqlText);
        var out = new JsonBuffer(text.length + 16);
        writeJson(text, 0, text.length, out);
        return out.toString();
    }

    /** Whether some of this type's values differ from what their JSON gives when it is written back. */
    public boolean canLose() {
        return false;
    }

    /** Turns text that {@link RowImage#writeText} wrote into input text for exactly that value. */
    public String exactSqlText(String defaultText) {
        byte[] text = Bytes.of(defaultText);
        var json = new JsonBuffer(text.length + 16);
        return printsBySettings() && tryWriteJson(text, 0, text.length, json)
                ? sqlText(JsonInput.parse(json.toString()))
                : defaultText;
    }

    /** Rules out most values for {@link #loses} by their first byte, which may be an escape. */
    boolean mayLose(byte first) {
        return canLose();
    }

    /** Whether this value's JSON, written back, would give another value. */
    boolean loses(byte[] text, int from, int to) {
        return false;
    }

    final boolean loses(byte[] text, int from, int to, boolean escaped) {
        if (from == to || !mayLose(text[from])) {
            return false;
        }
        if (!escaped) {
            return loses(text, from, to);
        }
        var plain = new JsonBuffer(to - from);
        Literals.unescape(text, from, to, plain);
        return loses(plain.array(), 0, plain.size());
    }

    /** Returns false, perhaps after writing something, if the text does not fit this type. */
    abstract boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out);

    /** As {@link #writeJson}, for text that still has the escapes of the record or array around it. */
    void writeEscaped(byte[] text, int from, int to, JsonBuffer out) {
        var plain = new JsonBuffer(to - from);
        Literals.unescape(text, from, to, plain);
        writeJson(plain.array(), 0, plain.size(), out);
    }

    /** Input text for a value that is not null, spelled so that {@link #writeJson} can read it too. */
    abstract String sqlText(JsonInput input);

    /** Whether {@link #defaultText} can differ from its argument. */
    boolean printsBySettings() {
        return false;
    }

    /** Reprints output text as under UTC and the default styles, for a range's bound. Keeps text that does not fit. */
    String defaultText(String outputText) {
        return outputText;
    }

    /** Input text for a range's bound as a caller wrote it, or null if it is malformed. */
    @Nullable
    String sqlTextOfBound(String bound) {
        return bound;
    }
}
