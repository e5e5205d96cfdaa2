package dev.tidemark.push.receipt;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

/** Uploads of offline work. */
@ConfigMapping(prefix = "tidemark.push")
public interface PushConfig {
    /** Days for which a pushed transaction's id is remembered, at least 60, or the longest retention if that is longer. */
    @WithDefault("365")
    int rememberDays();
}
