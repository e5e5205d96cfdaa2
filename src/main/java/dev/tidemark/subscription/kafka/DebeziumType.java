package dev.tidemark.subscription.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.subscription.definition.KafkaTarget;
import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonScanner;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A column's type in Debezium: its schema in Kafka Connect, and how a value of the log is spelled there. */
record DebeziumType(ObjectNode schema, Spelling spelling) {
    /** Takes a JSON value that is not null. */
    interface Spelling {
        void write(byte[] json, int from, int to, JsonBuffer out);
    }

    private static final Spelling SAME = (json, from, to, out) -> out.append(json, from, to);
    private static final Spelling AS_TEXT = (json, from, to, out) -> out.appendString(json, from, to);
    private static final Spelling UNQUOTED = (json, from, to, out) -> {
        int quote = json[from] == '"' ? 1 : 0;
        out.append(json, from + quote, to - quote);
    };

    private static final Pattern SCALE = Pattern.compile("numeric\\(\\d+,(-?\\d+)\\).*");
    private static final Pattern MILLISECONDS = Pattern.compile("time(stamp)?\\([0-3]\\).*");

    /** @param sqlType the only place that has the precision, and tells smallint from integer */
    static DebeziumType of(JsonNode form, String sqlType, KafkaTarget.Decimals decimals) {
        boolean millis = MILLISECONDS.matcher(sqlType).matches();
        return switch (form.path("kind").asText()) {
            case "bool" -> plain("boolean", SAME);
            case "int4" -> plain(sqlType.startsWith("smallint") ? "int16" : "int32", SAME);
            case "int8", "unsigned" -> plain("int64", UNQUOTED);
            case "float4" -> plain("float", SAME);
            case "float8" -> plain("double", SAME);
            case "bytea" -> plain("bytes", SAME);
            case "numeric" ->
                decimal(
                        decimals,
                        SCALE.matcher(sqlType)
                                .results()
                                .map(type -> Integer.valueOf(type.group(1)))
                                .findFirst());
            case "money" -> decimal(decimals, Optional.of(form.path("scale").asInt()));
            case "uuid" -> named("string", "data.Uuid", SAME);
            case "json" -> named("string", "data.Json", AS_TEXT);
            case "composite" -> plain("string", AS_TEXT);
            case "date" -> named("int32", "time.Date", number(DebeziumTimes::days));
            case "time" ->
                millis
                        ? named("int32", "time.Time", number(text -> DebeziumTimes.microsOfDay(text) / 1000))
                        : named("int64", "time.MicroTime", number(DebeziumTimes::microsOfDay));
            case "timestamp" ->
                named(
                        "int64",
                        millis ? "time.Timestamp" : "time.MicroTimestamp",
                        number(text -> DebeziumTimes.sinceEpoch(text, millis)));
            case "timestamptz" -> named("string", "time.ZonedTimestamp", DebeziumTimes::writeWithSixDigits);
            case "timetz" -> named("string", "time.ZonedTime", text(time -> '"' + DebeziumTimes.inUtc(time) + '"'));
            case "interval" -> named("int64", "time.MicroDuration", number(DebeziumTimes::microsOfInterval));
            case "array" ->
                array(
                        of(form.path("element"), sqlType, decimals),
                        form.path("element").path("kind").asText().equals("json"));
            default -> plain("string", SAME);
        };
    }

    static ObjectNode schemaOf(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type).put("optional", true);
    }

    static ObjectNode struct(String name, List<ObjectNode> fields) {
        ObjectNode struct = schemaOf("struct").put("optional", false).put("name", name);
        struct.putArray("fields").addAll(fields);
        return struct;
    }

    /** A value that does not fit its type is a string in the log, and stays one. */
    void write(byte[] json, int from, int to, JsonBuffer out) {
        int start = out.size();
        try {
            (json[from] == 'n' ? SAME : spelling).write(json, from, to, out);
        } catch (DateTimeException | IllegalArgumentException | ArithmeticException unfit) {
            out.truncate(start);
            out.append(json, from, to);
        }
    }

    private static DebeziumType plain(String type, Spelling spelling) {
        return new DebeziumType(schemaOf(type), spelling);
    }

    private static DebeziumType named(String type, String name, Spelling spelling) {
        return new DebeziumType(
                schemaOf(type).put("name", "io.debezium." + name).put("version", 1), spelling);
    }

    private static Spelling text(UnaryOperator<String> toJson) {
        return (json, from, to, out) -> out.appendAscii(toJson.apply(Bytes.string(json, from + 1, to - 1)));
    }

    private static Spelling number(ToLongFunction<String> value) {
        return text(text -> Long.toString(value.applyAsLong(text)));
    }

    private static DebeziumType decimal(KafkaTarget.Decimals mode, Optional<Integer> scale) {
        return switch (mode) {
            case STRING -> plain("string", SAME);
            case DOUBLE -> plain("double", text(number -> isFinite(number) ? number : '"' + number + '"'));
            case PRECISE -> scale.map(DebeziumType::fixedScale).orElseGet(DebeziumType::variableScale);
        };
    }

    private static DebeziumType fixedScale(int scale) {
        ObjectNode schema = schemaOf("bytes")
                .put("name", "org.apache.kafka.connect.data.Decimal")
                .put("version", 1);
        schema.putObject("parameters").put("scale", Integer.toString(scale));
        return new DebeziumType(
                schema, text(number -> isFinite(number) ? unscaled(new BigDecimal(number).setScale(scale)) : "null"));
    }

    private static DebeziumType variableScale() {
        var fields = List.of(
                schemaOf("int32").put("field", "scale"), schemaOf("bytes").put("field", "value"));
        return new DebeziumType(
                struct("io.debezium.data.VariableScaleDecimal", fields)
                        .put("optional", true)
                        .put("version", 1),
                text(number -> {
                    var exact = isFinite(number) ? new BigDecimal(number) : null;
                    return exact == null
                            ? "null"
                            : "{\"scale\":" + exact.scale() + ",\"value\":" + unscaled(exact) + "}";
                }));
    }

    private static boolean isFinite(String number) {
        return Bytes.isDigit(number.charAt(number.length() - 1));
    }

    private static String unscaled(BigDecimal number) {
        return '"' + Base64.getEncoder().encodeToString(number.unscaledValue().toByteArray()) + '"';
    }

    private static DebeziumType array(DebeziumType element, boolean ofDocuments) {
        return new DebeziumType(
                schemaOf("array").set("items", element.schema()),
                (json, from, to, out) -> writeElements(element, ofDocuments, json, from, to, out));
    }

    /** Finds the elements without parsing them, which would respell their numbers. */
    private static void writeElements(
            DebeziumType element, boolean ofDocuments, byte[] json, int from, int to, JsonBuffer out) {
        if (json[from] != '[') {
            throw new IllegalArgumentException("Not an array.");
        }
        var scanner = new JsonScanner(json, from + 1, to - 1);
        out.append('[');
        while (!scanner.atEnd()) {
            int start = scanner.nextToken();
            scanner.skipValue();
            if (json[start] == '[' && !ofDocuments) {
                writeElements(element, false, json, start, scanner.position(), out);
            } else {
                element.write(json, start, scanner.position(), out);
            }
            if (scanner.skip(',')) {
                out.append(',');
            }
        }
        out.append(']');
    }
}
