package dev.tidemark.ops;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

/** What one caller may ask of one replica. */
@ConfigMapping(prefix = "tidemark.limits")
public interface LimitsConfig {
    /** The largest request body. */
    @WithDefault("10M")
    MemorySize bodySize();

    /** The deepest nesting of arrays and objects in a request body. */
    @WithDefault("200")
    int jsonNesting();

    /** Seconds after which a request's database statement is cancelled. */
    @WithDefault("60")
    int querySeconds();

    /** Seconds after which an upload or an answer that stands still is cut off. */
    @WithDefault("60")
    int stallSeconds();

    /** Requests per second for one end user. Ten seconds' worth may come at once. */
    @WithDefault("1000")
    int userRequestsPerSecond();

    /** Requests per second for one API key. Ten seconds' worth may come at once. */
    @WithDefault("100000")
    int keyRequestsPerSecond();

    /** Streams, long polls and other requests that one end user may have open. */
    @WithDefault("200")
    int userOpenRequests();

    /** Streams, long polls and other requests that one API key may have open. */
    @WithDefault("20000")
    int keyOpenRequests();

    /** CSV and NDJSON exports that one caller may have running. */
    @WithDefault("4")
    int exports();
}
