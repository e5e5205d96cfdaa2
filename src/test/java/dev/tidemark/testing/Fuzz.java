package dev.tidemark.testing;

import java.time.Duration;
import java.util.List;
import java.util.Random;

/**
 * Runs a check on random inputs. By default the seed and the number of rounds are fixed, so a build is repeatable.
 * {@code -Dfuzz.seed=N} picks the first seed, and {@code -Dfuzz.seconds=N} keeps each check going for that long.
 */
public final class Fuzz {
    private static final long FIRST_SEED = Long.getLong("fuzz.seed", 1);
    private static final Duration DURATION = Duration.ofSeconds(Long.getLong("fuzz.seconds", 0));

    public interface Check {
        void run(Random random) throws Exception;
    }

    private Fuzz() {}

    public static void run(int rounds, Check check) {
        long deadline = System.nanoTime() + DURATION.toNanos();
        for (long round = 0; round < rounds || System.nanoTime() - deadline < 0; round++) {
            long seed = FIRST_SEED + round;
            try {
                // Random's first values hardly differ between neighbouring seeds, so the seed is spread first.
                check.run(new Random(seed * 0x9E3779B97F4A7C15L));
            } catch (Exception | AssertionError failure) {
                throw new AssertionError("Repeat with -Dfuzz.seed=" + seed + ": " + failure, failure);
            }
        }
    }

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Up to {@code maxPieces} of the pieces, in any order. */
    public static String text(Random random, List<String> pieces, int maxPieces) {
        var text = new StringBuilder();
        for (int left = random.nextInt(maxPieces + 1); left > 0; left--) {
            text.append(pick(random, pieces));
        }
        return text.toString();
    }

    /** Replaces a few short stretches of the text by pieces, or by nothing. */
    public static String mutate(Random random, String text, List<String> pieces) {
        var mutated = new StringBuilder(text);
        for (int left = random.nextInt(4); left > 0; left--) {
            int from = random.nextInt(mutated.length() + 1);
            mutated.replace(from, from + random.nextInt(3), text(random, pieces, 2));
        }
        return mutated.toString();
    }
}
