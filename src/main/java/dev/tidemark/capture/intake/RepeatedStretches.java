package dev.tidemark.capture.intake;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Undoes {@code tidemark.without_repeats}. */
final class RepeatedStretches {
    private record Cut(int at, int from, int length) {}

    private RepeatedStretches() {}

    /** An image begins with a round bracket, and an event with a brace. */
    static boolean areCutFrom(byte[] body, int start) {
        return start < body.length && body[start] == '[';
    }

    static byte[] restore(byte[] body, int start) {
        int end = start;
        while (body[end] != ']') {
            end++;
        }
        var cuts = Arrays.stream(new String(body, start + 1, end - start - 1, StandardCharsets.US_ASCII).split(";"))
                .map(cut -> Arrays.stream(cut.split(" "))
                        .mapToInt(Integer::parseInt)
                        .toArray())
                .map(numbers -> new Cut(numbers[0], numbers[1], numbers[2]))
                .toList();
        int read = end + 1;
        var whole = new byte
                [body.length - read + cuts.stream().mapToInt(Cut::length).sum()];
        int written = 0;
        for (Cut cut : cuts) {
            System.arraycopy(body, read, whole, written, cut.at() - written);
            read += cut.at() - written;
            // Byte by byte, since a stretch can overlap the one that it repeats.
            for (int i = 0; i < cut.length(); i++) {
                whole[cut.at() + i] = whole[cut.from() + i];
            }
            written = cut.at() + cut.length();
        }
        System.arraycopy(body, read, whole, written, body.length - read);
        return whole;
    }
}
