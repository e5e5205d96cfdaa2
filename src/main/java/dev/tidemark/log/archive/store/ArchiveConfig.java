package dev.tidemark.log.archive.store;

import dev.tidemark.catalog.ArchiveAfter;
import dev.tidemark.problem.ApiException;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where entries go that are older than their table's `archiveAfter`. */
@ConfigMapping(prefix = "tidemark.archive")
public interface ArchiveConfig {
    /** A directory, or `s3://bucket/prefix`. All replicas need the same. Unset, nothing is archived. */
    Optional<String> url();

    /** The address of the S3 service, such as `https://s3.eu-west-1.amazonaws.com`. Required with `s3://`. */
    Optional<String> s3Endpoint();

    /** The bucket's region. */
    @WithDefault("us-east-1")
    String s3Region();

    /** The id of a key that may get, put, delete and list the objects. Required with `s3://`. */
    Optional<String> s3AccessKey();

    /** That key's secret. Required with `s3://`. */
    Optional<String> s3SecretKey();

    /** Refuses an age that could not have its effect. */
    default void requireFor(@Nullable ArchiveAfter asked) {
        if (asked != null && !asked.equals(ArchiveAfter.NEVER) && url().isEmpty()) {
            throw ApiException.invalid(
                    "archiveAfter needs an archive, and the service has none.",
                    "Set TIDEMARK_ARCHIVE_URL to a directory or to s3://bucket/prefix, and start it again.");
        }
    }
}
