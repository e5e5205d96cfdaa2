package dev.tidemark.value.type;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.problem.ApiException;
import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Composites as JSON objects. On input, a field that is left out is NULL. */
final class CompositeType extends ValueType {
    private final List<String> names = new ArrayList<>();
    private final List<ValueType> types = new ArrayList<>();

    /** Each field's {@code "name":}, after a comma where one is due. */
    private final List<byte[]> labels = new ArrayList<>();

    private final boolean canLose;

    CompositeType(JsonNode fields) {
        for (JsonNode field : fields) {
            String name = field.path("name").asText();
            var label = new JsonBuffer().appendAscii(names.isEmpty() ? "" : ",");
            labels.add(label.appendString(name).append(':').toByteArray());
            names.add(name);
            types.add(ValueType.of(field.path("type")));
        }
        canLose = types.stream().anyMatch(ValueType::canLose);
    }

    @Override
    public boolean canLose() {
        return canLose;
    }

    @Override
    boolean loses(byte[] text, int from, int to) {
        var image = new RowImage();
        return !image.tryParse(text, from, to)
                || !image.hasFields(types.size())
                || IntStream.range(0, types.size()).anyMatch(i -> image.losesInJson(i, types.get(i)));
    }

    @Override
    public boolean dependsOnSearchPath() {
        return types.stream().anyMatch(ValueType::dependsOnSearchPath);
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        var image = new RowImage();
        if (!image.tryParse(text, from, to) || !image.hasFields(types.size())) {
            return false;
        }
        out.append('{');
        for (int i = 0; i < types.size(); i++) {
            image.writeJson(i, types.get(i), out.append(labels.get(i)));
        }
        out.append('}');
        return true;
    }

    @Override
    String sqlText(JsonInput input) {
        if (!input.isObject()) {
            throw input.isNot(form());
        }
        JsonRow given = JsonRow.ofInput(input.raw());
        for (String name : given.names()) {
            if (!names.contains(name)) {
                throw ApiException.invalid("The column's type has no field \"" + name + "\".", "Send " + form() + ".");
            }
        }
        var literal = new StringJoiner(",", "(", ")");
        for (int i = 0; i < types.size(); i++) {
            String json = given.raw(names.get(i));
            String text = json == null ? null : types.get(i).toSqlText(json);
            literal.add(text == null ? "" : Literals.recordField(text));
        }
        return literal.toString();
    }

    private String form() {
        return "an object with the fields " + names;
    }

    @Override
    boolean printsBySettings() {
        return types.stream().anyMatch(ValueType::printsBySettings);
    }

    @Override
    String defaultText(String outputText) {
        return respell(outputText, ValueType::defaultText);
    }

    @Override
    public String exactSqlText(String defaultText) {
        return respell(defaultText, ValueType::exactSqlText);
    }

    private String respell(String outputText, BiFunction<ValueType, String, String> spelling) {
        byte[] text = Bytes.of(outputText);
        var image = new RowImage();
        if (!image.tryParse(text, 0, text.length) || !image.hasFields(types.size())) {
            return outputText;
        }
        var literal = new StringJoiner(",", "(", ")");
        for (int i = 0; i < types.size(); i++) {
            String field = image.text(i);
            literal.add(field == null ? "" : Literals.recordField(spelling.apply(types.get(i), field)));
        }
        return literal.toString();
    }
}
