package dev.tidemark.db;

import dev.tidemark.problem.StartupRefusal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where a database is and how to log in, read from a {@code postgres://} or JDBC URL. */
public record DatabaseUrl(String hosts, String database, Map<String, String> properties) {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::[1-9]\\d{0,4})?";
    private static final String PLACE =
            "(?<hosts>" + HOST + "(?:," + HOST + ")*)(?:/(?<database>[^?@]*))?(?:\\?(?<query>.*))?";

    /** The password runs to the last @ before the host, so it may hold punctuation that nobody escaped. */
    private static final Pattern URL =
            Pattern.compile("(?i:(?:jdbc:)?postgres(?:ql)?)://(?:(?<user>[^:/?]*)(?::(?<password>.*?))?@)??" + PLACE);

    private static final Map<String, String> LIBPQ_NAMES = Map.of(
            "application_name", "ApplicationName",
            "connect_timeout", "connectTimeout",
            "channel_binding", "channelBinding");

    public static DatabaseUrl parse(String text) {
        return parse("TIDEMARK_DATABASE_URL", text, "primary");
    }

    public static DatabaseUrl parseStandby(String text) {
        return parse("TIDEMARK_READ_DATABASE_URL", text, "preferSecondary");
    }

    /** Refuses without quoting the text, which may hold a password. */
    private static DatabaseUrl parse(String variable, String text, String wantedAmongHosts) {
        var url = URL.matcher(text.strip());
        if (!url.matches() || !portsAreInRange(url.group("hosts"))) {
            throw new StartupRefusal(
                    variable + " is not a PostgreSQL URL. Write it as postgres://user:password@host:5432/database.");
        }
        var properties = new LinkedHashMap<String, String>();
        properties.put("ApplicationName", "tidemark");
        properties.put("tcpKeepAlive", "true");
        properties.put("logServerErrorDetail", "false");
        if (url.group("hosts").contains(",")) {
            properties.put("targetServerType", wantedAmongHosts);
        }
        for (var part : new String[] {"user", "password"}) {
            if (url.group(part) != null) {
                properties.put(part, decode(url.group(part)));
            }
        }
        if (url.group("query") != null) {
            Pattern.compile("([^&=]+)=([^&]*)")
                    .matcher(url.group("query"))
                    .results()
                    .forEach(pair -> properties.put(
                            LIBPQ_NAMES.getOrDefault(pair.group(1), pair.group(1)), decode(pair.group(2))));
        }
        SystemTrust.applyTo(properties, variable);
        return new DatabaseUrl(url.group("hosts"), decode(url.group("database")), properties);
    }

    public DatabaseUrl with(String property, String value) {
        var changed = new LinkedHashMap<>(properties);
        changed.put(property, value);
        return new DatabaseUrl(hosts, database, changed);
    }

    public String jdbc() {
        return properties.entrySet().stream()
                .map(property -> property.getKey() + "=" + encode(property.getValue()))
                .collect(Collectors.joining("&", "jdbc:postgresql://" + hosts + "/" + encode(database) + "?", ""));
    }

    /** Without the login. */
    @Override
    public String toString() {
        return hosts + "/" + database;
    }

    private static boolean portsAreInRange(String hosts) {
        return Pattern.compile(":(\\d+)(?:,|$)")
                .matcher(hosts)
                .results()
                .allMatch(port -> Integer.parseInt(port.group(1)) <= 65_535);
    }

    /** A plus, and a percent sign that starts no escape, stand for themselves. */
    private static String decode(@Nullable String text) {
        return text == null
                ? ""
                : URLDecoder.decode(
                        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
