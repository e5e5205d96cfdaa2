package dev.tidemark.log;

import java.nio.ByteBuffer;

/** Numbers that are not negative, in seven bits per byte, which keeps tokens short. */
public final class Varints {
    public static final int MAX_BYTES = 9;

    private static final int MORE = 0x80;

    private Varints() {}

    public static void write(long value, ByteBuffer out) {
        long rest = value;
        for (; rest >= MORE; rest >>>= 7) {
            out.put((byte) (rest | MORE));
        }
        out.put((byte) rest);
    }

    public static long read(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; shift < 7 * MAX_BYTES; shift += 7) {
            byte next = in.get();
            value |= (long) (next & (MORE - 1)) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IllegalArgumentException("The number does not end.");
    }
}
