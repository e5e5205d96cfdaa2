package dev.tidemark.value.type;

import static dev.tidemark.value.type.TextCursor.MICROS_PER_HOUR;
import static dev.tidemark.value.type.TextCursor.MICROS_PER_MINUTE;
import static dev.tidemark.value.type.TextCursor.MICROS_PER_SECOND;

import dev.tidemark.value.json.JsonBuffer;

/** An interval as PostgreSQL stores it: three counts, each with its own sign. */
record Interval(int months, int days, long micros) {

    /** Writes what IntervalStyle iso_8601 prints. */
    void writeIso(JsonBuffer out) {
        out.append('P');
        writeIsoPart(months / 12, 'Y', out);
        writeIsoPart(months % 12, 'M', out);
        writeIsoPart(days, 'D', out);
        if (micros == 0) {
            if (months == 0 && days == 0) {
                out.appendAscii("T0S");
            }
            return;
        }
        out.append('T');
        writeIsoPart(micros / MICROS_PER_HOUR, 'H', out);
        writeIsoPart(micros / MICROS_PER_MINUTE % 60, 'M', out);
        if (micros % MICROS_PER_MINUTE != 0) {
            writeSeconds(1, micros < 0 ? out.append('-') : out);
            out.append('S');
        }
    }

    private static void writeIsoPart(long count, char unit, JsonBuffer out) {
        if (count != 0) {
            out.appendLong(count).append(unit);
        }
    }

    /** Writes what IntervalStyle postgres prints. */
    void writeDefault(JsonBuffer out) {
        long previous = writeDefaultPart(months / 12, " year", 0, out);
        previous = writeDefaultPart(months % 12, " mon", previous, out);
        previous = writeDefaultPart(days, " day", previous, out);
        if (micros != 0 || previous == 0) {
            writeSeparatorAndSign(micros, previous, out);
            out.appendPadded(Math.abs(micros / MICROS_PER_HOUR), 2).append(':');
            out.appendPadded(Math.abs(micros / MICROS_PER_MINUTE % 60), 2).append(':');
            writeSeconds(2, out);
        }
    }

    /** Returns the last count written so far, or 0 if there is none. */
    private static long writeDefaultPart(long count, String unit, long previous, JsonBuffer out) {
        if (count == 0) {
            return previous;
        }
        writeSeparatorAndSign(count, previous, out);
        out.appendLong(Math.abs(count)).appendAscii(unit).appendAscii(count == 1 ? "" : "s");
        return count;
    }

    private static void writeSeparatorAndSign(long count, long previous, JsonBuffer out) {
        out.appendAscii(previous == 0 ? "" : " ").appendAscii(count < 0 ? "-" : previous < 0 ? "+" : "");
    }

    private void writeSeconds(int width, JsonBuffer out) {
        long magnitude = Math.abs(micros % MICROS_PER_MINUTE);
        out.appendPadded(magnitude / MICROS_PER_SECOND, width);
        DateTimeParts.writeFraction((int) (magnitude % MICROS_PER_SECOND), out);
    }
}
