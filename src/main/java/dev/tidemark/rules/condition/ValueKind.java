package dev.tidemark.rules.condition;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.value.type.ValueType;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of column that a rule may compare. For each, two values are equal in SQL exactly when their normal forms
 * are the same string, which is what lets one rule run both in PostgreSQL and on log entries.
 */
public enum ValueKind {
    TEXT("text"),
    /** {@code char(n)}, whose trailing spaces do not count. */
    PADDED("bpchar"),
    /** An enum, compared as text, so that a claim which is no label matches nothing instead of raising. */
    LABEL("text"),
    UUID("uuid"),
    INTEGER("int8"),
    DECIMAL("numeric"),
    BOOLEAN("bool");

    private static final ValueType TEXT_FORM = form("text");
    private static final ValueType UUID_FORM = form("uuid");
    private static final ValueType INTEGER_FORM = form("int8");
    private static final ValueType DECIMAL_FORM = form("numeric");

    private final String sqlType;

    ValueKind(String sqlType) {
        this.sqlType = sqlType;
    }

    /** Empty where the column's own description does not settle it, as for an enum or a domain over text. */
    public static Optional<ValueKind> of(Column column) {
        return switch (column.form().path("kind").asText()) {
            case "uuid" -> Optional.of(UUID);
            case "int4", "int8" -> Optional.of(INTEGER);
            case "numeric" -> Optional.of(DECIMAL);
            case "bool" -> Optional.of(BOOLEAN);
            default -> ofTextType(column.type());
        };
    }

    public static Optional<ValueKind> ofTextType(String sqlSpelling) {
        return switch (sqlSpelling.replaceFirst("\\(\\d+\\)$", "")) {
            case "text", "character varying" -> Optional.of(TEXT);
            case "character", "bpchar" -> Optional.of(PADDED);
            default -> Optional.empty();
        };
    }

    String sqlType() {
        return "pg_catalog." + sqlType;
    }

    /** The normal form of a claim or constant; null if no value of such a column could equal it. */
    public @Nullable String ofInput(String text) {
        try {
            String json = TextNode.valueOf(text).toString();
            String sqlText = switch (this) {
                case TEXT, PADDED, LABEL -> TEXT_FORM.toSqlText(json);
                case UUID -> UUID_FORM.toSqlText(json);
                case INTEGER -> INTEGER_FORM.toSqlText(json);
                case DECIMAL -> DECIMAL_FORM.toSqlText(json);
                case BOOLEAN -> text.equals("true") || text.equals("false") ? text : null;
            };
            return sqlText == null ? null : ofStored(sqlText);
        } catch (ApiException notOfThisType) {
            return null;
        }
    }

    /** The normal form of a stored value, given as its text in SQL or in JSON. */
    public String ofStored(String text) {
        return switch (this) {
            case PADDED -> withoutTrailing(' ', text);
            case DECIMAL -> text.contains(".") ? withoutTrailing('.', withoutTrailing('0', text)) : text;
            case BOOLEAN -> String.valueOf(text.startsWith("t"));
            case TEXT, LABEL, UUID, INTEGER -> text;
        };
    }

    private static String withoutTrailing(char padding, String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == padding) {
            end--;
        }
        return text.substring(0, end);
    }

    private static ValueType form(String kind) {
        return ValueType.of(JsonNodeFactory.instance.objectNode().put("kind", kind));
    }
}
