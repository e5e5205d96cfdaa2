package dev.tidemark.sync.membership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Fuzz;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NumberSetTest {
    private static final int SIZE = 12;

    @Test
    void agreesWithABitSet() {
        Fuzz.run(500, random -> {
            var one = bits(random);
            var other = bits(random);
            int first = random.nextInt(SIZE);
            int last = first + random.nextInt(SIZE);
            var either = (BitSet) one.clone();
            either.or(other);
            var both = (BitSet) one.clone();
            both.and(other);
            var only = (BitSet) one.clone();
            only.andNot(other);
            int inRange = one.get(first, last + 1).cardinality();
            var stored = ByteBuffer.allocate(100);
            spans(one).write(stored);

            assertThat(spans(one).or(spans(other))).isEqualTo(spans(either));
            assertThat(spans(one).and(spans(other))).isEqualTo(spans(both));
            assertThat(spans(one).without(spans(other))).isEqualTo(spans(only));
            assertThat(spans(one).containsAny(first, last)).isEqualTo(inRange > 0);
            assertThat(spans(one).containsAll(first, last)).isEqualTo(inRange == last - first + 1);
            assertThat(NumberSet.read(stored.flip()).stream().toArray())
                    .isEqualTo(one.stream().asLongStream().toArray());
        });
    }

    private static BitSet bits(Random random) {
        return BitSet.valueOf(new long[] {random.nextInt(1 << SIZE)});
    }

    private static NumberSet spans(BitSet bits) {
        return NumberSet.of(bits.stream().asLongStream());
    }
}
