package dev.tidemark.log.archive.file;

import com.github.luben.zstd.Zstd;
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
        return BytesInput.from(Zstd.compress(arrayOf(page)));
    }

    @Override
    public BytesInput decompress(BytesInput page, int size) throws IOException {
        return BytesInput.from(Zstd.decompress(arrayOf(page), size));
    }

    @Override
    public void decompress(ByteBuffer page, int compressedSize, ByteBuffer out, int size) throws IOException {
        out.put(arrayOf(decompress(BytesInput.from(page.slice(page.position(), compressedSize)), size)));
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

    private static byte[] arrayOf(BytesInput page) throws IOException {
        var out = new MemoryFile(Math.toIntExact(page.size()));
        page.writeAllTo(out);
        return out.content();
    }
}
