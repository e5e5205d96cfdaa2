package dev.tidemark.log.archive.file;

import dev.tidemark.value.json.JsonBuffer;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** A file that is written in memory, so that no copy of its values is left on a local disk. */
final class MemoryFile extends PositionOutputStream implements OutputFile {
    private final JsonBuffer bytes;

    MemoryFile(int expectedBytes) {
        bytes = new JsonBuffer(expectedBytes);
    }

    byte[] content() {
        return bytes.size() == bytes.array().length ? bytes.array() : bytes.toByteArray();
    }

    @Override
    public long getPos() {
        return bytes.size();
    }

    @Override
    public void write(int oneByte) {
        bytes.append((byte) oneByte);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        bytes.append(source, offset, offset + length);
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
