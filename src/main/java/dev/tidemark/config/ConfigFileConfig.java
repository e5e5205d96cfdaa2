package dev.tidemark.config;

import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;
import java.util.Optional;

/** The set-up that the service starts with. */
@ConfigMapping(prefix = "tidemark.config")
public interface ConfigFileConfig {
    /** A [YAML or JSON document](config-as-code.md) of tracking, retention, collections and subscriptions, to apply at start-up. */
    Optional<Path> file();
}
