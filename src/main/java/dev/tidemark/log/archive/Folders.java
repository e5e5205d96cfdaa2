package dev.tidemark.log.archive;

import dev.tidemark.db.TableName;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;

/** As Hive lays out partitions, which query engines turn into columns. */
public final class Folders {
    /** A file's name may have 255 bytes. */
    private static final int MAX_NAME_LENGTH = 200;

    private Folders() {}

    public static String of(TableName name, long epochDay) {
        return of(name) + "/day=" + LocalDate.ofEpochDay(epochDay);
    }

    static String of(TableName name) {
        String escaped = URLEncoder.encode(name.toString(), StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
        if (escaped.length() > MAX_NAME_LENGTH) {
            // Cut before a whole character: its first escape is not one of UTF-8's following bytes, %80 to %BF.
            escaped = escaped.substring(0, MAX_NAME_LENGTH).replaceFirst("%[^89AB%]?[^%]?(%[89AB]?.?)*$", "");
        }
        return "table_name=" + escaped;
    }
}
