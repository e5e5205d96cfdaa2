package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as ISO 8601. The infinities are not dates, and so stay PostgreSQL's text. */
final class DateTimeType extends ValueType {
    static final DateTimeType DATE = new DateTimeType(true, false, false, "a date such as \"2027-01-02\"");
    static final DateTimeType TIME =
            new DateTimeType(false, true, false, "a time with no offset, such as \"09:30:00\"");
    static final DateTimeType TIMETZ =
            new DateTimeType(false, true, true, "a time with an offset, such as \"09:30:00+02:00\"");
    static final DateTimeType TIMESTAMP = new DateTimeType(
            true, true, false, "a date and time with no offset and no Z, such as \"2027-01-02T09:30:00\"");
    static final DateTimeType TIMESTAMPTZ =
            new DateTimeType(true, true, true, "a date and time with an offset, such as \"2027-01-02T09:30:00Z\"");

    private static final byte[] UTC_OFFSET = Bytes.of("+00");

    /** A query string turns an offset's plus sign into a space. */
    private static final Pattern SPACE_BEFORE_OFFSET = Pattern.compile("(?<=:\\d\\d|\\.\\d{1,9}) (?:([+-])|(?=\\d))");

    private final boolean withDate;
    private final boolean withTime;
    private final boolean withOffset;
    private final String form;

    private DateTimeType(boolean withDate, boolean withTime, boolean withOffset, String form) {
        this.withDate = withDate;
        this.withTime = withTime;
        this.withOffset = withOffset;
        this.form = form;
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        if (withDate && withTime && tryCopyTimestamp(text, from, to, out)) {
            return true;
        }
        DateTimeParts moment = read(text, from, to);
        if (moment == null) {
            return false;
        }
        out.append('"');
        if (withDate) {
            moment.writeIsoDate(out);
        }
        if (withTime) {
            moment.writeTime(withDate ? out.append('T') : out);
        }
        if (withOffset && withDate) {
            out.append('Z');
        } else if (withOffset) {
            moment.writeOffset(out);
        }
        out.append('"');
        return true;
    }

    /** The usual timestamp, with a four-digit year, no era and no offset to take out, needs no arithmetic. */
    private boolean tryCopyTimestamp(byte[] text, int from, int to, JsonBuffer out) {
        int end = withOffset ? to - UTC_OFFSET.length : to;
        int space = from + "2027-01-02".length();
        boolean usual = end > space
                && text[space] == ' '
                && Bytes.isDigit(text[end - 1])
                && (!withOffset || Bytes.equal(text, end, to, UTC_OFFSET))
                && Bytes.endOfPlainAscii(text, from, end) == end;
        if (usual) {
            out.append('"').append(text, from, space).append('T').append(text, space + 1, end);
            (withOffset ? out.append('Z') : out).append('"');
        }
        return usual;
    }

    /** A plain date also serves as a timestamp: its midnight, in UTC where that matters. */
    private @Nullable DateTimeParts read(byte[] text, int from, int to) {
        var in = new TextCursor(text, from, to);
        var moment = new DateTimeParts();
        if (withDate) {
            moment.readDate(in);
        } else {
            moment.readTime(in);
        }
        if (!in.finished() || (moment.hasTime() && (!withTime || moment.hasOffset() != withOffset))) {
            return null;
        }
        if (withDate) {
            moment.shiftToUtc();
        }
        return moment;
    }

    @Override
    String sqlText(JsonInput input) {
        return input.orRefuse(sqlTextOfBound(input.string(form)), form);
    }

    @Override
    boolean printsBySettings() {
        return withDate && withOffset;
    }

    @Override
    String defaultText(String outputText) {
        String text = printsBySettings() ? reprint(outputText) : null;
        return text == null ? outputText : text;
    }

    @Override
    @Nullable
    String sqlTextOfBound(String bound) {
        String text = bound.strip();
        String infinity = withDate ? infinity(text) : null;
        if (infinity != null) {
            return infinity;
        }
        return reprint(SPACE_BEFORE_OFFSET.matcher(text).replaceFirst(space -> space.group(1) == null ? "+" : "$1"));
    }

    /** PostgreSQL's spelling of an infinite date or interval, or null for any other text. */
    static @Nullable String infinity(String text) {
        String nonFinite = Decimals.nonFinite(text);
        return nonFinite == null || nonFinite.equals("NaN") ? null : nonFinite.toLowerCase(Locale.ROOT);
    }

    /** With the year first and an explicit offset, neither DateStyle nor TimeZone can change the meaning. */
    private @Nullable String reprint(String given) {
        byte[] text = Bytes.of(given);
        DateTimeParts moment = read(text, 0, text.length);
        if (moment == null) {
            return null;
        }
        var out = new JsonBuffer(48);
        if (withDate) {
            moment.writeSqlDate(out);
        }
        if (withTime) {
            moment.writeTime(withDate ? out.append(' ') : out);
        }
        if (withDate) {
            moment.writeSqlEra(withOffset ? out.append(UTC_OFFSET) : out);
        } else if (withOffset) {
            moment.writeOffset(out);
        }
        return out.toString();
    }
}
