package dev.tidemark.log;

import dev.tidemark.problem.ApiException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;

/** Commit times, as callers write them and as the log keeps them. */
public final class Times {
    /** PostgreSQL's binary form counts from the year 2000. */
    public static final long POSTGRES_EPOCH_MICROS = 946_684_800_000_000L;

    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999Z");
    static final long LATEST_MICROS = micros(LATEST);

    private static final DateTimeFormatter FIXED_WIDTH = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** An unescaped + reaches us as a space, so an offset may have no sign. */
    private static final Pattern ABSOLUTE = Pattern.compile("(?<date>\\d{4}-\\d\\d-\\d\\d)"
            + "(?:[T ](?<time>\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)"
            + "(?: ?(?<utc>Z|UTC)| ?(?<sign>[-+ ])(?<hours>\\d\\d)(?::?(?<minutes>\\d\\d))?)?)?");

    private static final Pattern RELATIVE = Pattern.compile("-P(?=.)(?<calendar>[0-9YMWD]*)(?<clock>T[0-9HMS.,]+)?");

    private Times() {}

    /** Reads ISO 8601 with an offset, a plain date in UTC, or a duration before {@code now} such as -PT2H. */
    public static Instant parse(String parameter, String text, Instant now) {
        try {
            Instant time = read(parameter, text, now);
            if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
                throw invalid(parameter, text, "Use a time in the years 1 to 9999.");
            }
            return time;
        } catch (DateTimeException | ArithmeticException malformed) {
            throw invalid(
                    parameter,
                    text,
                    "Use a time such as 2027-01-02T09:30:00Z, a date such as 2027-01-02, or -PT2H for two hours ago.");
        }
    }

    public static boolean isRelative(String text) {
        return text.strip().startsWith("-");
    }

    /** Rounds down. */
    public static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getLong(ChronoField.MICRO_OF_SECOND);
    }

    public static Instant instant(long epochMicros) {
        return Instant.EPOCH.plus(epochMicros, ChronoUnit.MICROS);
    }

    /** As entries spell it: always six fraction digits. */
    public static String format(Instant time) {
        return FIXED_WIDTH.format(time);
    }

    private static Instant read(String parameter, String text, Instant now) {
        String plain = text.strip().toUpperCase(Locale.ROOT);
        var relative = RELATIVE.matcher(plain);
        if (relative.matches()) {
            String calendar = relative.group("calendar");
            String clock = relative.group("clock");
            return now.atOffset(ZoneOffset.UTC)
                    .minus(calendar.isEmpty() ? Period.ZERO : Period.parse("P" + calendar))
                    .minus(clock == null ? Duration.ZERO : Duration.parse("P" + clock))
                    .toInstant();
        }
        var absolute = ABSOLUTE.matcher(plain);
        if (!absolute.matches()) {
            throw new DateTimeException("Neither a time nor a duration.");
        }
        if (absolute.group("time") == null) {
            return LocalDate.parse(plain).atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        String offset = "Z";
        if (absolute.group("hours") != null) {
            String minutes = absolute.group("minutes");
            offset = absolute.group("sign").replace(' ', '+') + absolute.group("hours") + ":"
                    + (minutes == null ? "00" : minutes);
        } else if (absolute.group("utc") == null) {
            throw invalid(parameter, text, "It has no offset from UTC. Add Z, or an offset such as +01:00.");
        }
        return OffsetDateTime.parse(
                        absolute.group("date") + "T" + absolute.group("time").replace(',', '.') + offset)
                .toInstant();
    }

    private static ApiException invalid(String parameter, String text, String advice) {
        return ApiException.invalid(parameter + " was '" + text + "'.", advice);
    }
}
