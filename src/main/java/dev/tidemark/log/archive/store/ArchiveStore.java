package dev.tidemark.log.archive.store;

import dev.tidemark.db.Sha256;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.StartupRefusal;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The configured store. A missing file is a {@link DamagedFile}, and any other failure a 503 that names its cause. */
@Singleton
public class ArchiveStore {
    private interface Call<T> {
        T on(ObjectStore store) throws IOException;
    }

    private record Outage(String cause, long untilNanos) {}

    private static final Logger LOG = Logger.getLogger(ArchiveStore.class);
    private static final Pattern SCHEME = Pattern.compile("^([a-zA-Z][\\w+.-]+):/");
    private static final int COMPARED_BYTES = 4 << 20;
    private static final Duration SLOW_FAILURE = Duration.ofSeconds(1);

    private final @Nullable String url;
    private final @Nullable ObjectStore store;
    private volatile @Nullable Outage outage;

    ArchiveStore(ArchiveConfig config) {
        url = config.url().map(String::strip).orElse(null);
        store = url == null ? null : open(url, config);
    }

    void checkSettings(@Observes StartupEvent event) {
        try {
            if (store != null) {
                store.checkSettings();
            }
        } catch (IOException failure) {
            LOG.warnf("The archive cannot be reached, and archiving waits for it: %s", failure.getMessage());
        }
    }

    /** Empty if the service has no archive. */
    public Optional<String> url() {
        return Optional.ofNullable(url);
    }

    public void put(String path, byte[] content) {
        call(path, store -> {
            store.put(path, content);
            return path;
        });
    }

    /** Throws unless the bytes have this SHA-256. */
    public byte[] get(String path, long offset, int length, ByteBuffer sha256) {
        byte[] content = call(path, store -> store.get(path, offset, length));
        if (!ByteBuffer.wrap(Sha256.create().digest(content)).equals(sha256)) {
            throw DamagedFile.edited(path);
        }
        return content;
    }

    /** Throws unless the file is this content. It holds only a part of it at a time. */
    public void requireContent(String path, byte[] content) {
        stamp(path, content.length);
        for (int from = 0; from < content.length; from += COMPARED_BYTES) {
            int offset = from;
            int length = Math.min(COMPARED_BYTES, content.length - from);
            if (!ByteBuffer.wrap(call(path, store -> store.get(path, offset, length)))
                    .equals(ByteBuffer.wrap(content, offset, length))) {
                throw DamagedFile.edited(path);
            }
        }
    }

    /** Throws unless the file has this size. */
    public Stamp stamp(String path, long bytes) {
        Stamp stamp = call(path, store -> store.stamp(path));
        if (stamp.bytes() != bytes) {
            throw DamagedFile.edited(path);
        }
        return stamp;
    }

    public List<String> list(String folder) {
        return call(folder, store -> store.list(folder));
    }

    public void delete(String path) {
        call(path, store -> {
            store.delete(path);
            return path;
        });
    }

    private <T> T call(String path, Call<T> call) {
        if (store == null) {
            throw unreachable("TIDEMARK_ARCHIVE_URL is not set");
        }
        long start = System.nanoTime();
        Outage known = outage;
        if (known != null && start - known.untilNanos() < 0) {
            throw unreachable(known.cause());
        }
        try {
            return call.on(store);
        } catch (NoSuchFileException missing) {
            throw DamagedFile.missing(path);
        } catch (IOException failure) {
            String cause =
                    failure instanceof FileSystemException ? failure.toString() : String.valueOf(failure.getMessage());
            long now = System.nanoTime();
            // A caller holds a database connection while it waits. If each waited for its own time-out, those that
            // need no archive would find the pool empty. So callers fail at once, for as long as this one waited.
            if (now - start > SLOW_FAILURE.toNanos()) {
                outage = new Outage(cause, now + (now - start));
            }
            throw unreachable(cause);
        }
    }

    private static ApiException unreachable(String cause) {
        return new ApiException(
                ErrorCode.UNAVAILABLE, "The archive cannot be reached: " + cause + ".", "Try again shortly.");
    }

    private static ObjectStore open(String url, ArchiveConfig config) {
        var scheme = SCHEME.matcher(url);
        try {
            return switch (scheme.find() ? scheme.group(1).toLowerCase(Locale.ROOT) : "") {
                case "s3" -> new S3Store(url, config);
                case "file" -> new DirectoryStore(Path.of(URI.create(url)));
                case "" -> new DirectoryStore(Path.of(url));
                default -> throw new IllegalArgumentException("it starts with " + scheme.group(1) + ":");
            };
        } catch (IllegalArgumentException malformed) {
            throw new StartupRefusal("TIDEMARK_ARCHIVE_URL is neither a directory nor s3://bucket/prefix ("
                    + malformed.getMessage() + ").");
        }
    }
}
