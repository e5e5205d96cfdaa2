package dev.tidemark.config;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.auth.Caller;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sha256;
import dev.tidemark.db.Sql;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.StartupRefusal;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import org.jboss.logging.Logger;

/** Applies TIDEMARK_CONFIG_FILE before the service takes requests. */
@Singleton
class ConfigFile {
    private static final Logger LOG = Logger.getLogger(ConfigFile.class);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Configuration configuration;
    private final ConfigText text;
    private final ObjectMapper json;
    private final Database database;

    ConfigFile(Configuration configuration, ConfigText text, ObjectMapper json, Database database) {
        this.configuration = configuration;
        this.text = text;
        this.json = json;
        this.database = database;
    }

    /** Runs when the sealer has started. */
    void apply(@Observes @Priority(Integer.MAX_VALUE - 1) StartupEvent event, ConfigFileConfig config)
            throws InterruptedException {
        Path file = config.file().orElse(null);
        if (file == null) {
            return;
        }
        try {
            apply(file, Files.readAllBytes(file));
        } catch (IOException failure) {
            throw new StartupRefusal("Cannot read TIDEMARK_CONFIG_FILE (" + failure + ").");
        }
    }

    private void apply(Path file, byte[] bytes) throws IOException, InterruptedException {
        String hash = HexFormat.of().formatHex(Sha256.of(new String(bytes, StandardCharsets.UTF_8)));
        try {
            ConfigReport report = applyPatiently(ConfigDocument.read(text.parse(bytes), json));
            database.autoCommit(connection -> Sql.update(
                    connection,
                    "update tidemark.settings set config_file_hash = ? where config_file_hash is distinct from ?",
                    hash,
                    hash));
            LOG.infof("Applied %s. Changes: %d.", file, report.changes().size());
            report.waiting().forEach(part -> LOG.warnf("%s waits at %s: %s", file, part.path(), part.reason()));
        } catch (ApiException refusal) {
            String message =
                    "Nothing of " + file + " was applied. " + refusal.problem().detail();
            // A new file must stop its rollout. But refusing one that a migration has since outdated would keep every
            // replica from restarting.
            if (!wasAppliedLast(hash)) {
                throw new StartupRefusal(message);
            }
            LOG.error(message + " It was applied before, so the service starts as it is set up.");
        }
    }

    /** Tables can be busy for a moment, and other replicas start with the same file. */
    private ConfigReport applyPatiently(ConfigDocument document) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                return configuration.apply(Caller.admin("config-file"), document, false);
            } catch (ApiException refusal) {
                if (refusal.code() != ErrorCode.UNAVAILABLE || Instant.now().isAfter(deadline)) {
                    throw refusal;
                }
                Thread.sleep(1000);
            }
        }
    }

    private boolean wasAppliedLast(String hash) {
        return database.autoCommit(connection -> Sql.one(
                connection,
                "select config_file_hash is not distinct from ? from tidemark.settings",
                row -> row.getBoolean(1),
                hash));
    }
}
