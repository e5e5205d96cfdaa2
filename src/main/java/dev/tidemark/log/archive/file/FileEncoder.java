package dev.tidemark.log.archive.file;

import dev.tidemark.log.Op;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Makes one Parquet file of one table's entries, given in log order. A reader takes a whole row group into memory, so
 * this ends each by the size of its entries. Parquet's record writer would only estimate that, now and then.
 */
public final class FileEncoder {
    /** A file, with a checksum of the entries that went in, to compare with those that come out */
    public record Encoded(byte[] content, long checksum) {}

    private static final int GROUP_BYTES = 2 << 20;

    /** Entries that repeat a large value compress only if several share a row group, so a few may take more room. */
    private static final int FEW_ENTRIES = 64;

    private static final int GROUP_BYTES_OF_FEW = 4 << 20;

    private static final ParquetProperties PROPERTIES = properties();
    private static final Map<Op, Binary> OPS =
            Stream.of(Op.values()).collect(Collectors.toMap(op -> op, op -> Binary.fromString(op.label())));

    private final MemoryFile out = new MemoryFile();
    private final Checksum checksum = new CRC32C();
    private final List<ArchivedEntry> group = new ArrayList<>();
    private final ParquetFileWriter file;
    private long groupBytes;
    private int entries;

    public FileEncoder() {
        try {
            file = new ParquetFileWriter(out, FileSchema.TYPE, ParquetFileWriter.Mode.CREATE, 0, 0, null, PROPERTIES);
            file.start();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    public void add(ArchivedEntry entry) {
        long size = entry.size();
        if (groupBytes + size > (group.size() < FEW_ENTRIES ? GROUP_BYTES_OF_FEW : GROUP_BYTES)) {
            endGroup();
        }
        entry.addTo(checksum);
        group.add(entry);
        groupBytes += size;
        entries++;
    }

    public int entries() {
        return entries;
    }

    /** Of the row groups that have ended, and of one very large entry before it is compressed. */
    public long bytes() {
        return out.getPos() + (groupBytes > GROUP_BYTES_OF_FEW ? groupBytes : 0);
    }

    public Encoded finish() {
        endGroup();
        try {
            file.end(Map.of("tidemark.format", "1"));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return new Encoded(out.drain(), checksum.getValue());
    }

    private void endGroup() {
        if (group.isEmpty()) {
            return;
        }
        try (var pages = new ColumnChunkPageWriteStore(
                        ZstdPages.CODEC,
                        FileSchema.TYPE,
                        PROPERTIES.getAllocator(),
                        PROPERTIES.getColumnIndexTruncateLength());
                ColumnWriteStore columns = PROPERTIES.newColumnWriteStore(FileSchema.TYPE, pages)) {
            var writers = FileSchema.TYPE.getColumns().stream()
                    .map(columns::getColumnWriter)
                    .toList();
            for (var entry : group) {
                write(entry, writers.iterator());
                columns.endRecord();
            }
            file.startBlock(group.size());
            group.clear();
            groupBytes = 0;
            columns.flush();
            pages.flushToFileWriter(file);
            file.endBlock();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static void write(ArchivedEntry entry, Iterator<ColumnWriter> columns) {
        columns.next().write(entry.at().version(), 0, 0);
        columns.next().write(entry.at().position(), 0, 0);
        columns.next().write(entry.committedMicros(), 0, 0);
        columns.next().write(entry.tableId(), 0, 0);
        columns.next().write(entry.shapeId(), 0, 0);
        columns.next().write(OPS.get(entry.op()), 0, 0);
        writeOptional(entry.rowIdBytes(), columns.next());
        for (byte[] text : entry.texts()) {
            writeOptional(text, columns.next());
        }
    }

    private static void writeOptional(byte @Nullable [] value, ColumnWriter column) {
        if (value == null) {
            column.writeNull(0, 0);
        } else {
            column.write(Binary.fromConstantByteArray(value), 0, 1);
        }
    }

    /** One page to a column of a row group, and statistics only where a query engine can skip by them. */
    private static ParquetProperties properties() {
        var properties = ParquetProperties.builder()
                .withPageSize(2 * GROUP_BYTES_OF_FEW)
                .withDictionaryEncoding(false)
                .withSizeStatisticsEnabled(false);
        Stream.of("table_id", "shape_id", "op", "changed", "actor", "db_user", "db_role")
                .forEach(name -> properties.withDictionaryEncoding(name, true));
        FileSchema.TYPE
                .getFields()
                .forEach(field -> properties.withStatisticsEnabled(
                        field.getName(), Set.of("version", "committed_at", "op").contains(field.getName())));
        return properties.build();
    }
}
