package dev.tidemark.log.archive.file;

import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Decodes some bytes of a file, which start at {@code offset}: its footer, a row group, or all of it. */
public record FilePart(byte[] bytes, long offset) implements InputFile {
    private static final Map<Binary, Op> OPS =
            Stream.of(Op.values()).collect(Collectors.toMap(op -> Binary.fromString(op.label()), op -> op));

    /** The part must reach the file's end. */
    public ParquetMetadata footer() {
        try {
            return ParquetFileReader.readFooter(this, options(), newStream());
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    /** The part must hold that row group. */
    public List<ArchivedEntry> group(ParquetMetadata footer, int ordinal) {
        try (var file = ParquetFileReader.open(this, footer, options(), newStream());
                var pages = file.readRowGroup(ordinal)) {
            var store = new ColumnReadStoreImpl(
                    pages,
                    new DummyRecordConverter(FileSchema.TYPE).getRootConverter(),
                    FileSchema.TYPE,
                    footer.getFileMetaData().getCreatedBy());
            var columns = FileSchema.TYPE.getColumns().stream()
                    .map(store::getColumnReader)
                    .toList();
            var entries = new ArrayList<ArchivedEntry>();
            while (entries.size() < pages.getRowCount()) {
                entries.add(entry(columns.iterator()));
                columns.forEach(ColumnReader::consume);
            }
            return entries;
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    @Override
    public long getLength() {
        return offset + bytes.length;
    }

    @Override
    public SeekableInputStream newStream() {
        var in = new ByteArrayInputStream(bytes);
        return new DelegatingSeekableInputStream(in) {
            @Override
            public long getPos() {
                return getLength() - in.available();
            }

            @Override
            public void seek(long position) throws IOException {
                in.reset();
                in.skipNBytes(position - offset);
            }
        };
    }

    private static ParquetReadOptions options() {
        return ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(ZstdPages.CODEC)
                .build();
    }

    private static ArchivedEntry entry(Iterator<ColumnReader> columns) {
        return new ArchivedEntry(
                new Position(columns.next().getLong(), columns.next().getInteger()),
                columns.next().getLong(),
                columns.next().getInteger(),
                columns.next().getInteger(),
                Objects.requireNonNull(OPS.get(columns.next().getBinary())),
                ArchivedEntry.rowIdOf(optional(columns)),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns),
                optional(columns));
    }

    private static byte @Nullable [] optional(Iterator<ColumnReader> columns) {
        ColumnReader column = columns.next();
        return column.getCurrentDefinitionLevel() == 0
                ? null
                : column.getBinary().getBytes();
    }
}
