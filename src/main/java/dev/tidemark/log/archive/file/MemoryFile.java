package dev.tidemark.log.archive.file;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** A file that is written in memory, so that no copy of its values is left on a local disk. */
final class MemoryFile extends PositionOutputStream implements OutputFile {
    /** An array that doubles would at times need three times the room of a very large row. */
    private static final int CHUNK_BYTES = 16 * 1024;

    private final Deque<ByteBuffer> chunks = new ArrayDeque<>();
    private int size;

    /** Leaves it empty. */
    byte[] drain() {
        var content = ByteBuffer.allocate(size);
        while (!chunks.isEmpty()) {
            content.put(chunks.remove().flip());
        }
        size = 0;
        return content.array();
    }

    BytesInput asPage() {
        return BytesInput.from(chunks.stream().map(ByteBuffer::flip).toList());
    }

    @Override
    public long getPos() {
        return size;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (chunks.isEmpty() || !chunks.getLast().hasRemaining()) {
                chunks.add(ByteBuffer.allocate(CHUNK_BYTES));
            }
            int part = Math.min(length - done, chunks.getLast().remaining());
            chunks.getLast().put(source, offset + done, part);
            done += part;
        }
        size += length;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
        return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
        return this;
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }
}
