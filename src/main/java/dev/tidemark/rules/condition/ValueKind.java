package dev.tidemark.rules.condition;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.value.type.ValueType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of column that a condition may compare. For each, two values are equal in SQL exactly when their normal
 * forms are the same string, which is what lets one condition run both in PostgreSQL and on log entries.
 */
@SuppressWarnings("ImmutableEnumChecker") // A ValueType is immutable.
public enum ValueKind {
    TEXT("text", "text"),
    /** {@code char(n)}, whose trailing spaces do not count. */
    PADDED("bpchar", "text"),
    /** An enum, compared as text, so that a claim which is no label matches nothing instead of raising. */
    LABEL("text", "text"),
    UUID("uuid", "uuid"),
    INTEGER("int8", "int8"),
    DECIMAL("numeric", "numeric"),
    /** Compared as a decimal, since its own text depends on a locale. */
    MONEY("numeric", "numeric"),
    FLOAT4("float4", "float4"),
    FLOAT8("float8", "float8"),
    BOOLEAN("bool", "bool"),
    DATE("date", "date"),
    TIME("time", "time"),
    TIMESTAMP("timestamp", "timestamp"),
    TIMESTAMPTZ("timestamptz", "timestamptz");

    /** Outside these years PostgreSQL would raise an error on reading the value. */
    private static final int FIRST_YEAR = -4712;

    private static final int LAST_YEAR = 294_275;

    private final String sqlType;
    private final ValueType form;

    ValueKind(String sqlType, String form) {
        this.sqlType = sqlType;
        this.form = ValueType.of(JsonNodeFactory.instance.objectNode().put("kind", form));
    }

    /** Empty where the column's own description does not settle it, as for an enum or a domain over text. */
    public static Optional<ValueKind> of(Column column) {
        return switch (column.form().path("kind").asText()) {
            case "uuid" -> Optional.of(UUID);
            case "int4", "int8" -> Optional.of(INTEGER);
            case "numeric" -> Optional.of(DECIMAL);
            case "money" -> Optional.of(MONEY);
            case "float4" -> Optional.of(FLOAT4);
            case "float8" -> Optional.of(FLOAT8);
            case "bool" -> Optional.of(BOOLEAN);
            case "date" -> Optional.of(DATE);
            case "time" -> Optional.of(TIME);
            case "timestamp" -> Optional.of(TIMESTAMP);
            case "timestamptz" -> Optional.of(TIMESTAMPTZ);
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

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == MONEY || this == FLOAT4 || this == FLOAT8;
    }

    /** Whether a collation would decide the order. Ranges go by code point instead. */
    public boolean isText() {
        return this == TEXT || this == PADDED || this == LABEL;
    }

    /** The normal form of a claim, param or constant; null if no value of such a column could equal it. */
    public @Nullable String ofInput(String text) {
        try {
            return switch (this) {
                case BOOLEAN -> text.equals("true") || text.equals("false") ? text : null;
                case DATE, TIMESTAMP, TIMESTAMPTZ -> ifStorable(asJsonSpellsIt(text));
                case TIME -> asJsonSpellsIt(text);
                case TEXT, PADDED, LABEL, UUID, INTEGER, DECIMAL, MONEY, FLOAT4, FLOAT8 -> ofStored(read(text));
            };
        } catch (ApiException notOfThisType) {
            return null;
        }
    }

    /** The normal form of a stored value, given as its text in SQL or in JSON. */
    public String ofStored(String text) {
        return switch (this) {
            case PADDED -> withoutTrailing(' ', text);
            case DECIMAL, MONEY -> text.contains(".") ? withoutTrailing('.', withoutTrailing('0', text)) : text;
            case FLOAT4, FLOAT8 -> text.equals("-0") ? "0" : text;
            case BOOLEAN -> String.valueOf(text.startsWith("t"));
            // SQL and JSON differ only in a space before the time or the era, and in a year of five digits.
            case DATE, TIMESTAMP, TIMESTAMPTZ ->
                text.indexOf('-') == "2027".length() && !text.contains(" ") ? text : asJsonSpellsIt(text);
            case TEXT, LABEL, UUID, INTEGER, TIME -> text;
        };
    }

    /** Orders two normal forms as PostgreSQL orders their values, and text by code point. */
    public int compare(String one, String other) {
        return switch (this) {
            case INTEGER -> Long.compare(Long.parseLong(one), Long.parseLong(other));
            case DECIMAL, MONEY, FLOAT4, FLOAT8 -> ValueOrder.numbers(one, other);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> ValueOrder.moments(one, other);
            case TEXT, PADDED, LABEL, UUID, BOOLEAN, TIME -> ValueOrder.texts(one, other);
        };
    }

    /** How to spell a value, for an error message. */
    String advice() {
        return switch (this) {
            case DATE -> "Write a date such as \"2027-01-02\".";
            case TIME -> "Write a time such as \"09:30:00\".";
            case TIMESTAMP -> "Write a date, or a date and time with no offset, such as \"2027-01-02T09:30:00\".";
            case TIMESTAMPTZ -> "Write a date, or a date and time with an offset, such as \"2027-01-02T09:30:00Z\".";
            default -> "Give a value of that type.";
        };
    }

    String sqlType() {
        return "pg_catalog." + sqlType;
    }

    /** Input text for a normal form, which no session setting can change the meaning of. */
    String sqlText(String normalForm) {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ ? read(normalForm) : normalForm;
    }

    private String read(String text) {
        return String.valueOf(form.toSqlText(TextNode.valueOf(text).toString()));
    }

    private String asJsonSpellsIt(String text) {
        String json = form.canonicalJson(TextNode.valueOf(text).toString());
        return json.substring(1, json.length() - 1);
    }

    private static @Nullable String ifStorable(String moment) {
        int year = ValueOrder.year(moment);
        return moment.endsWith("infinity") || (year >= FIRST_YEAR && year <= LAST_YEAR) ? moment : null;
    }

    private static String withoutTrailing(char padding, String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == padding) {
            end--;
        }
        return text.substring(0, end);
    }
}
