package dev.tidemark.log.archive.file;

import dev.tidemark.db.Sha256;
import dev.tidemark.log.Mark;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.Checksum;

/**
 * All that the database keeps of a file. It follows from the file's bytes alone, so a verification can make it again.
 * Its byte arrays are in buffers, which compare by content.
 *
 * @param footer all that follows the last row group
 * @param terms a filter of {@link Terms}
 */
public record FileOutline(int tableId, ByteBuffer sha256, Extent footer, ByteBuffer terms, List<Group> groups) {
    /** Some bytes of the file. */
    public record Extent(long offset, int length, ByteBuffer sha256) {
        static Extent of(byte[] content, long from, long to) {
            var digest = Sha256.create();
            digest.update(content, (int) from, (int) (to - from));
            return new Extent(from, (int) (to - from), ByteBuffer.wrap(digest.digest()));
        }

        public long end() {
            return offset + length;
        }
    }

    /**
     * A row group.
     *
     * @param entries its row changes, without the truncates and resets that the database keeps too
     * @param heapBytes what it takes once it is decoded
     */
    public record Group(Mark first, Mark last, int entries, long heapBytes, Extent extent, ByteBuffer terms) {}

    /** A file's filter that errs costs a look at its row groups' filters, and one of theirs a read from the store. */
    private static final int FILE_BITS_PER_TERM = 16;

    private static final int GROUP_BITS_PER_TERM = 24;

    /** Decodes the whole file, and adds its entries to the checksum. */
    public static FileOutline of(byte[] content, Checksum checksum) {
        var file = new FilePart(content, 0);
        var footer = file.footer();
        var groups = new ArrayList<Group>();
        var terms = new ArrayList<long[]>();
        ArchivedEntry previous = null;
        long offset = 0;
        for (var block : footer.getBlocks()) {
            var entries = file.group(footer, groups.size());
            for (var entry : entries) {
                if (previous != null && (!entry.at().isAfter(previous.at()) || entry.tableId() != previous.tableId())) {
                    throw new IllegalArgumentException("The entries are not one table's in log order.");
                }
                entry.addTo(checksum);
                previous = entry;
            }
            long[] ofGroup = Terms.of(entries);
            terms.add(ofGroup);
            long end = block.getStartingPos() + block.getCompressedSize();
            groups.add(new Group(
                    entries.get(0).mark(),
                    entries.get(entries.size() - 1).mark(),
                    (int) entries.stream()
                            .filter(entry -> entry.op().changesOneRow())
                            .count(),
                    entries.stream().mapToLong(ArchivedEntry::size).sum(),
                    Extent.of(content, offset, end),
                    Terms.filter(ofGroup, GROUP_BITS_PER_TERM)));
            offset = end;
        }
        return new FileOutline(
                Objects.requireNonNull(previous).tableId(),
                Extent.of(content, 0, content.length).sha256(),
                Extent.of(content, offset, content.length),
                Terms.filter(
                        Terms.distinct(
                                terms.stream().flatMapToLong(Arrays::stream).toArray()),
                        FILE_BITS_PER_TERM),
                groups);
    }

    public Mark first() {
        return groups.get(0).first();
    }

    public Mark last() {
        return groups.get(groups.size() - 1).last();
    }

    public int entries() {
        return groups.stream().mapToInt(Group::entries).sum();
    }
}
