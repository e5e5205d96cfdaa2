package dev.tidemark.log.archive.file;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputDecompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses pages. Parquet's own factory of codecs would start Hadoop's configuration. */
enum ZstdPages implements CompressionCodecFactory, BytesInputCompressor, BytesInputDecompressor {
    CODEC;

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        var compressed = new MemoryFile();
        try (var out = new ZstdOutputStreamNoFinalizer(compressed, RecyclingBufferPool.INSTANCE)) {
            page.writeAllTo(out);
        }
        return compressed.asPage();
    }

    @Override
    public BytesInput decompress(BytesInput page, int size) throws IOException {
        return BytesInput.from(expand(page, size));
    }

    @Override
    public void decompress(ByteBuffer page, int compressedSize, ByteBuffer out, int size) throws IOException {
        out.put(expand(BytesInput.from(page.slice(page.position(), compressedSize)), size));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.ZSTD;
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName name) {
        return this;
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
        return this;
    }

    @Override
    public void release() {}

    private static byte[] expand(BytesInput page, int size) throws IOException {
        try (var in = new DataInputStream(
                new ZstdInputStreamNoFinalizer(page.toInputStream(), RecyclingBufferPool.INSTANCE))) {
            var plain = new byte[size];
            in.readFully(plain);
            return plain;
        }
    }
}
