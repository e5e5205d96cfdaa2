package dev.tidemark.ops;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

/** The database, the first key and how the service presents itself. */
@ConfigMapping(prefix = "tidemark")
public interface StartConfig {
    /** `postgres://user:password@host:port/database` or a JDBC URL. Unset, the embedded database is used. */
    Optional<String> databaseUrl();

    /** A streaming replica of that database, for log reads and first loads. The primary answers when it cannot. */
    Optional<String> readDatabaseUrl();

    /** The most connections that requests may hold at once. A replica opens up to 12 more for its own work. */
    @WithDefault("16")
    int databasePoolSize();

    /** Installs even though a publication `FOR ALL TABLES` would publish Tidemark's tables. */
    @WithDefault("false")
    boolean allowPublication();

    /** Where the embedded database lives. */
    @WithDefault(".tidemark")
    String dataDir();

    /** The first admin key. Required with an external database; generated and printed with the embedded one. */
    Optional<String> adminKey();

    /** Adds a small sample shop with some history to the embedded database. */
    @WithDefault("false")
    boolean demo();

    /** The origins whose pages may call the API, separated by commas, or `*` for all. */
    Optional<List<String>> corsOrigins();

    /** Writes the log as one JSON object per line. */
    @WithDefault("false")
    boolean logJson();
}
