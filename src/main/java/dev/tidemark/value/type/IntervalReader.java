package dev.tidemark.value.type;

import static dev.tidemark.value.type.TextCursor.MICROS_PER_HOUR;
import static dev.tidemark.value.type.TextCursor.MICROS_PER_MINUTE;
import static dev.tidemark.value.type.TextCursor.MICROS_PER_SECOND;

import dev.tidemark.value.json.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads an interval in any of the four IntervalStyles. */
final class IntervalReader {
    private static final int MAX_DIGITS = 15;
    private static final byte[] AGO = Bytes.of(" ago");

    private final TextCursor in;
    private long months;
    private long days;
    private long micros;

    private IntervalReader(TextCursor in) {
        this.in = in;
    }

    /** Returns null if the text is not a finite interval that PostgreSQL can hold. */
    static @Nullable Interval read(byte[] text, int from, int to) {
        boolean ago = to - from > AGO.length && Bytes.equal(text, to - AGO.length, to, AGO);
        var reader = new IntervalReader(new TextCursor(text, from, ago ? to - AGO.length : to));
        try {
            reader.readAnyStyle(ago ? -1 : 1);
            return reader.in.finished()
                    ? new Interval(Math.toIntExact(reader.months), Math.toIntExact(reader.days), reader.micros)
                    : null;
        } catch (ArithmeticException outOfRange) {
            return null;
        }
    }

    private void readAnyStyle(int direction) {
        if (in.take("p")) {
            readIso(direction);
        } else if (in.take("-p")) {
            readIso(-direction);
        } else {
            in.take("@ ");
            readParts(direction);
        }
    }

    /** {@code P1Y2M-3DT4H5M6.5S}. */
    private void readIso(int direction) {
        boolean inTime = false;
        do {
            inTime = inTime || in.take("t");
            int sign = in.sign() < 0 ? -direction : direction;
            long whole = sign * in.number(1, MAX_DIGITS);
            long fraction = sign * in.fraction();
            if (inTime) {
                in.require(addTimeUnit(whole, fraction, "h", "m", "s"));
            } else {
                in.require(addDateUnit(whole, "y", "m", "w", "d") && fraction == 0);
            }
        } while (in.hasMore());
    }

    /** {@code 1 year -3 days +04:05:06}, {@code 1 year 4 hours 6.5 secs} or {@code +1-2 -3 +4:05:06}. */
    private void readParts(int direction) {
        // In the SQL standard's "-3 4:05:06", the sign of the bare day count covers the time too.
        int impliedSign = 1;
        do {
            int written = in.sign();
            int sign = direction * (written == 0 ? impliedSign : written);
            long whole = sign * in.number(1, MAX_DIGITS);
            long fraction = sign * in.fraction();
            if (fraction == 0 && in.take(':')) {
                addTime(whole, 0, MICROS_PER_HOUR);
                micros = Math.addExact(micros, sign * in.minutesAndSeconds());
            } else if (fraction == 0 && in.take('-')) {
                months = Math.addExact(months, whole * 12 + sign * in.number(1, 2));
            } else if (!in.hasMore()) {
                in.require(whole == 0 && fraction == 0);
            } else if (addDateUnit(whole, " year", " mon", " week", " day")) {
                in.require(fraction == 0);
                skipWordEnding();
            } else if (addTimeUnit(whole, fraction, " hour", " min", " sec")) {
                skipWordEnding();
            } else {
                in.require(fraction == 0);
                days = Math.addExact(days, whole);
                impliedSign = written < 0 ? -1 : 1;
            }
        } while (in.hasMore() && in.take(' '));
    }

    /** PostgreSQL prints "mons", "mins" and "secs"; people write them out. */
    private void skipWordEnding() {
        in.take("th");
        in.take("ute");
        in.take("ond");
        in.take("s");
    }

    private boolean addDateUnit(long count, String year, String month, String week, String day) {
        int monthsEach = in.take(year) ? 12 : in.take(month) ? 1 : 0;
        int daysEach = monthsEach > 0 ? 0 : in.take(week) ? 7 : in.take(day) ? 1 : 0;
        months = Math.addExact(months, count * monthsEach);
        days = Math.addExact(days, count * daysEach);
        return monthsEach + daysEach > 0;
    }

    private boolean addTimeUnit(long whole, long millionths, String hour, String minute, String second) {
        long unit = in.take(hour)
                ? MICROS_PER_HOUR
                : in.take(minute) ? MICROS_PER_MINUTE : in.take(second) ? MICROS_PER_SECOND : 0;
        addTime(whole, millionths, unit);
        return unit > 0;
    }

    private void addTime(long whole, long millionths, long unit) {
        micros = Math.addExact(micros, Math.multiplyExact(whole, unit));
        micros = Math.addExact(micros, millionths * (unit / MICROS_PER_SECOND));
    }
}
