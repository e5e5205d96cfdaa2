package dev.tidemark.value.type;

import static dev.tidemark.value.type.TextCursor.MICROS_PER_DAY;
import static dev.tidemark.value.type.TextCursor.MICROS_PER_HOUR;
import static dev.tidemark.value.type.TextCursor.MICROS_PER_SECOND;

import dev.tidemark.value.json.JsonBuffer;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** The parts of a date or time, read from PostgreSQL's ISO style or from ISO 8601, and written as either. */
public final class DateTimeParts {
    private static final int MAX_OFFSET_HOURS = 168;

    /** As ISO 8601 counts: year 0 is 1 BC. */
    private int year;

    private int month;
    private int day;
    private long microOfDay;
    private int offsetSeconds;
    private boolean hasTime;
    private boolean hasOffset;

    boolean hasTime() {
        return hasTime;
    }

    boolean hasOffset() {
        return hasOffset;
    }

    /** Reads a date, and the time and offset after it if there are any. */
    void readDate(TextCursor in) {
        int sign = in.sign();
        year = (int) in.number(4, 7) * (sign < 0 ? -1 : 1);
        in.require(in.take('-'));
        month = (int) in.number(1, 2);
        in.require(in.take('-'));
        day = (int) in.number(1, 2);
        boolean spaced = in.take(' ');
        if (spaced ? in.atDigit() : in.take("t")) {
            readTime(in);
        }
        if (in.hasMore()) {
            in.require(in.take(hasTime ? " bc" : "bc") && sign == 0 && year > 0);
            year = 1 - year;
        }
        in.require(month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= lengthOfMonth()));
    }

    private int lengthOfMonth() {
        return Month.of(month).length(Year.isLeap(year));
    }

    void readTime(TextCursor in) {
        hasTime = true;
        microOfDay = in.number(1, 2) * MICROS_PER_HOUR;
        in.require(in.take(':'));
        microOfDay += in.minutesAndSeconds();
        in.require(microOfDay <= MICROS_PER_DAY);

        int sign = in.sign();
        if (sign == 0) {
            hasOffset = in.take("z");
            return;
        }
        hasOffset = true;
        // A POSIX zone can be a week from UTC, so three digits are hours. Four are hours and minutes.
        int hours = (int) in.number(2, 2);
        int minutes = 0;
        if (in.atDigit()) {
            int third = (int) in.number(1, 1);
            if (in.atDigit()) {
                minutes = third * 10 + (int) in.number(1, 1);
            } else {
                hours = hours * 10 + third;
            }
        }
        if (minutes == 0 && in.take(':')) {
            minutes = in.twoDigits(59);
        }
        int seconds = in.take(':') ? in.twoDigits(59) : 0;
        in.require(hours <= MAX_OFFSET_HOURS && minutes < 60);
        offsetSeconds = sign * (hours * 3600 + minutes * 60 + seconds);
    }

    /** Takes the offset out, and carries 24:00 into the next day. */
    void shiftToUtc() {
        microOfDay -= offsetSeconds * MICROS_PER_SECOND;
        offsetSeconds = 0;
        if (microOfDay < 0 || microOfDay >= MICROS_PER_DAY) {
            setDate(LocalDate.of(year, month, day).plusDays(Math.floorDiv(microOfDay, MICROS_PER_DAY)));
            microOfDay = Math.floorMod(microOfDay, MICROS_PER_DAY);
        }
    }

    private void setDate(LocalDate date) {
        year = date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
    }

    /** A year beyond 0000 to 9999 gets a sign and six digits, the one expanded form that JavaScript reads. */
    void writeIsoDate(JsonBuffer out) {
        if (year >= 0 && year <= 9999) {
            out.appendTwoDigits(year / 100).appendTwoDigits(year % 100);
        } else {
            out.append(year < 0 ? '-' : '+').appendPadded(Math.abs(year), 6);
        }
        writeMonthAndDay(out);
    }

    void writeSqlDate(JsonBuffer out) {
        out.appendPadded(year > 0 ? year : 1 - year, 4);
        writeMonthAndDay(out);
    }

    void writeSqlEra(JsonBuffer out) {
        if (year <= 0) {
            out.appendAscii(" BC");
        }
    }

    private void writeMonthAndDay(JsonBuffer out) {
        out.append('-').appendTwoDigits(month).append('-').appendTwoDigits(day);
    }

    void writeTime(JsonBuffer out) {
        writeClock((int) (microOfDay / MICROS_PER_SECOND), out);
        writeFraction((int) (microOfDay % MICROS_PER_SECOND), out);
    }

    void writeOffset(JsonBuffer out) {
        int seconds = Math.abs(offsetSeconds);
        out.append(offsetSeconds < 0 ? '-' : '+').appendPadded(seconds / 3600, 2);
        out.append(':').appendTwoDigits(seconds / 60 % 60);
        if (seconds % 60 != 0) {
            out.append(':').appendTwoDigits(seconds % 60);
        }
    }

    /** Writes a point and the digits without trailing zeros, or nothing for zero. */
    static void writeFraction(int micros, JsonBuffer out) {
        if (micros != 0) {
            writeSixDigitFraction(micros, out);
            while (out.array()[out.size() - 1] == '0') {
                out.truncate(out.size() - 1);
            }
        }
    }

    /** Writes a quoted RFC 3339 time in UTC, always with six fraction digits, so that such times sort as text. */
    public static void writeFixedWidth(long epochMicros, JsonBuffer out) {
        var moment = new DateTimeParts();
        moment.setDate(LocalDate.ofEpochDay(Math.floorDiv(epochMicros, MICROS_PER_DAY)));
        moment.writeIsoDate(out.append('"'));
        long microOfDay = Math.floorMod(epochMicros, MICROS_PER_DAY);
        writeClock((int) (microOfDay / MICROS_PER_SECOND), out.append('T'));
        writeSixDigitFraction((int) (microOfDay % MICROS_PER_SECOND), out);
        out.append('Z').append('"');
    }

    private static void writeClock(int seconds, JsonBuffer out) {
        out.appendTwoDigits(seconds / 3600).append(':');
        out.appendTwoDigits(seconds / 60 % 60).append(':').appendTwoDigits(seconds % 60);
    }

    private static void writeSixDigitFraction(int micros, JsonBuffer out) {
        out.append('.').appendTwoDigits(micros / 10_000);
        out.appendTwoDigits(micros / 100 % 100).appendTwoDigits(micros % 100);
    }
}
