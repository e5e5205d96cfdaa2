package dev.tidemark.log.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sha256;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The second pass of a verification: hashes every entry again, one block at a time. */
final class EntryCheck {
    private final Connection connection;
    private final ChainStore store;
    private final Archive archive;
    private final Map<Integer, PurgeRecord> purges;
    private final EntryHasher hasher = new EntryHasher();
    private long count;
    private long firstVersion;
    private long checkedVersion;
    private long lastVersion = Long.MIN_VALUE;
    private long lastTime = Long.MIN_VALUE;
    private @Nullable Long firstBad;

    EntryCheck(Connection connection, Archive archive, Map<Integer, PurgeRecord> purges) {
        this.connection = connection;
        this.purges = purges;
        this.archive = archive;
        store = new ChainStore(connection);
    }

    long count() {
        return count;
    }

    long firstVersion() {
        return firstVersion;
    }

    long checkedVersion() {
        return checkedVersion;
    }

    void run(Consumer<Verifier.Progress> listener) throws SQLException {
        LogStore.useIndexes(connection);
        long end = store.covered().wholeVersion();
        store.forEachLink(link -> {
            if (link.kind().equals(Link.BLOCK)) {
                var block = link.read(Block.class);
                check(link, block);
                if (firstBad != null) {
                    checkedVersion = Math.max(checkedVersion, firstBad - 1);
                    throw new Tampering(
                            "An entry of version " + firstBad + " was edited, removed or inserted.", firstBad);
                }
                checkedVersion = block.until().wholeVersion();
                listener.accept(new Verifier.Progress(checkedVersion, end, count));
            }
        });
    }

    /** Reads the whole block even after a mismatch, because another table's may begin earlier. */
    private void check(Link link, Block block) throws SQLException {
        var segments = store.segments(link, block, hasher);
        var expected = new HashMap<Integer, Block.Summary>();
        for (var summary : block.segments()) {
            var segment = segments.get(summary.table());
            if (isPurged(summary.table(), summary.version(), summary.time())) {
                segments.remove(summary.table());
            } else if (segment == null || !startsRight(segment)) {
                bad(block.firstVersion());
            } else {
                expected.put(summary.table(), summary);
            }
        }
        var reader = new BlockReader(connection, block)
                .withArchived(archive)
                .withCommits()
                .withErasures();
        var erasures = new HashMap<Long, Link>();
        for (long number : reader.erasureLinks()) {
            store.byNumber(number)
                    .filter(found -> found.kind().equals(Link.ERASURE))
                    .ifPresent(found -> erasures.put(number, found));
        }
        var suspects = new HashMap<Integer, Long>();
        reader.forEach(entry -> {
            var purge = purges.get(entry.segment());
            long version = entry.place.version();
            if (purge != null && version <= purge.version()) {
                return;
            }
            var fields = reader.fieldsOf(entry);
            var segment = segments.get(entry.segment());
            if (segment == null || !isInTime(entry, reader) || !isErasedAsRecorded(fields, reader, erasures)) {
                bad(version);
            }
            if (segment != null) {
                reader.hash(fields, segment);
                if (!segment.matchesMark()) {
                    suspects.putIfAbsent(
                            segment.tableId, Math.min(version, segment.markedVersion(segment.index() - 1, version)));
                }
            }
            firstVersion = count++ == 0 ? version : firstVersion;
        });
        // Only the hashes decide. The marks are outside the chain, and just say where to look.
        expected.forEach((table, summary) -> {
            var segment = Objects.requireNonNull(segments.get(table));
            if (!segment.summary().equals(summary)) {
                bad(suspects.getOrDefault(table, segment.markedVersion(segment.index(), block.firstVersion())));
            }
        });
    }

    private boolean startsRight(Segment segment) {
        var start = segment.summary();
        return Arrays.equals(segment.state, new byte[Segment.STATE_BYTES])
                || isPurged(segment.tableId, start.version(), start.time());
    }

    private boolean isPurged(int table, long version, long time) {
        var purge = purges.get(table);
        return purge != null && version <= purge.version() && time <= purge.time();
    }

    /** Commit times rise with versions, so an entry appended after the digest cannot claim a time before it. */
    private boolean isInTime(StoredEntry entry, BlockReader reader) {
        boolean rising = entry.place.version() == lastVersion ? entry.time == lastTime : entry.time > lastTime;
        lastVersion = entry.place.version();
        lastTime = entry.time;
        return rising
                && reader.commitOf(entry)
                        .map(commit -> commit.time() == entry.time)
                        .orElse(entry.isDdl());
    }

    /** Each erased field is blank and is one that its erasure names, and the entry lists exactly those. */
    private static boolean isErasedAsRecorded(Fields fields, BlockReader reader, Map<Long, Link> erasures) {
        var entry = fields.entry;
        var redactions = reader.redactionsOf(entry);
        if (redactions.isEmpty() || entry.erased == null) {
            return redactions.isEmpty() && entry.erased == null;
        }
        var names = new TreeMap<Integer, String>();
        for (var redaction : redactions) {
            int field = redaction.field();
            var link = erasures.get(redaction.link());
            if (link == null
                    || link.ref() != entry.segment()
                    || field < 0
                    || field >= fields.count
                    || redaction.commitment().length != Sha256.BYTES
                    || !fields.isBlank(field)
                    || !link.read(ErasureRecord.class).covers(entry.place.version(), fields.name(field))) {
                return false;
            }
            names.put(field, fields.name(field));
        }
        return Arrays.equals(
                entry.erased,
                StoredJson.write(new LinkedHashSet<>(names.values())).getBytes(UTF_8));
    }

    private void bad(long version) {
        firstBad = firstBad == null ? version : Math.min(firstBad, version);
    }
}
