package dev.tidemark.log.archive;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.db.LargeRowTurn;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.archive.file.FileOutline;
import dev.tidemark.log.archive.file.FilePart;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.log.archive.store.DamagedFile;
import dev.tidemark.log.archive.store.Stamp;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/**
 * Fetches, checks and decodes row groups. The next page mostly starts in the group that the last one ended in, so the
 * latest are kept. The store's stamp is in their key, so that a file that is lost or edited shows at once.
 */
@Singleton
class GroupReader {
    private record Key(FileOutline.Extent extent, String path, Stamp stamp) {}

    private record Decoded(List<ArchivedEntry> entries, long bytes) {}

    private static final long CACHED_BYTES =
            Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 12);
    private static final int CACHED_FOOTER_GROUPS = 500;

    /** A group over this size holds large rows, and needs their turn. */
    private static final long PLAIN_GROUP_BYTES = Math.max(2 << 20, LargeRowTurn.BYTES);

    private final Cache<Key, Decoded> groups = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHED_BYTES)
            .weigher((Key key, Decoded group) -> (int) Math.min(group.bytes(), Integer.MAX_VALUE))
            .expireAfterAccess(Duration.ofMinutes(1))
            .build();
    private final Cache<Key, ParquetMetadata> footers = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHED_FOOTER_GROUPS)
            .weigher((Key key, ParquetMetadata footer) -> footer.getBlocks().size())
            .build();
    private final ArchiveStore store;

    GroupReader(ArchiveStore store) {
        this.store = store;
    }

    Stamp stamp(StoredFile file) {
        return store.stamp(file.path(), file.bytes());
    }

    /** False if it is lost or edited. It throws while the store is out of reach. */
    boolean isThere(StoredFile file) {
        try {
            stamp(file);
            return true;
        } catch (DamagedFile lost) {
            return false;
        }
    }

    static boolean holdsLargeRows(long heapBytes) {
        return heapBytes > PLAIN_GROUP_BYTES;
    }

    /** In log order, with the copies of truncates and resets. The list must not be changed. */
    List<ArchivedEntry> read(StoredGroup group, Stamp stamp, LargeRowTurn turn) {
        if (holdsLargeRows(group.heapBytes())) {
            turn.take();
        }
        StoredFile file = group.file();
        return cached(groups, new Key(group.extent(), file.path(), stamp), key -> {
                    var footer = cached(
                            footers,
                            new Key(file.footer(), file.path(), stamp),
                            end -> fetch(end).footer());
                    return new Decoded(fetch(key).group(footer, group.ordinal()), group.heapBytes());
                })
                .entries();
    }

    private FilePart fetch(Key part) {
        var extent = part.extent();
        return new FilePart(store.get(part.path(), extent.offset(), extent.length(), extent.sha256()), extent.offset());
    }

    /** The cache's own loading would hold up the readers of other keys for as long as the store stalls. */
    private static <V> V cached(Cache<Key, V> cache, Key key, Function<Key, V> load) {
        V value = cache.getIfPresent(key);
        if (value == null) {
            value = load.apply(key);
            cache.put(key, value);
        }
        return value;
    }
}
