package dev.tidemark.subscription.kafka;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.regex.Pattern;

/** Turns dates, times and intervals as the log spells them into Debezium's forms. */
final class DebeziumTimes {
    private static final long MICROS_PER_SECOND = 1_000_000;

    /** Debezium counts a month as a twelfth of 365.25 days. */
    private static final long[] SECONDS_PER_UNIT = {31_557_600, 2_629_800, 86_400, 3600, 60, 1};

    private static final Pattern INTERVAL = Pattern.compile(
            "P(?:(-?\\d+)Y)?(?:(-?\\d+)M)?(?:(-?\\d+)D)?(?:T(?:(-?\\d+)H)?(?:(-?\\d+)M)?(?:(-?[\\d.]+)S)?)?");

    private DebeziumTimes() {}

    static long days(String date) {
        return switch (date) {
            case "infinity" -> Integer.MAX_VALUE;
            case "-infinity" -> Integer.MIN_VALUE;
            default -> LocalDate.parse(date).toEpochDay();
        };
    }

    static long microsOfDay(String time) {
        return time.startsWith("24")
                ? 86_400 * MICROS_PER_SECOND
                : LocalTime.parse(time).toNanoOfDay() / 1000;
    }

    static long sinceEpoch(String timestamp, boolean millis) {
        if (timestamp.endsWith("infinity")) {
            return timestamp.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        Instant time = LocalDateTime.parse(timestamp).toInstant(ZoneOffset.UTC);
        return millis
                ? time.toEpochMilli()
                : Math.addExact(Math.multiplyExact(time.getEpochSecond(), MICROS_PER_SECOND), time.getNano() / 1000);
    }

    static String inUtc(String timeWithOffset) {
        return DateTimeFormatter.ISO_OFFSET_TIME.format(
                OffsetTime.parse(timeWithOffset).withOffsetSameInstant(ZoneOffset.UTC));
    }

    static long microsOfInterval(String interval) {
        var parts = INTERVAL.matcher(interval);
        if (!parts.matches()) {
            return interval.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        var seconds = BigDecimal.ZERO;
        for (int unit = 0; unit < SECONDS_PER_UNIT.length; unit++) {
            var count = new BigDecimal(Objects.requireNonNullElse(parts.group(unit + 1), "0"));
            seconds = seconds.add(count.multiply(BigDecimal.valueOf(SECONDS_PER_UNIT[unit])));
        }
        return seconds.movePointRight(6).longValueExact();
    }

    /** For a quoted time in UTC, whose fraction the log writes without trailing zeros. */
    static void writeWithSixDigits(byte[] json, int from, int to, JsonBuffer out) {
        int zone = to - 2;
        if (json[zone] != 'Z') {
            out.append(json, from, to);
            return;
        }
        int point = Bytes.indexOfEither(json, from, zone, '.', '.');
        out.append(json, from, zone)
                .appendAscii(".000000".substring(zone - point))
                .append(json, zone, to);
    }
}
