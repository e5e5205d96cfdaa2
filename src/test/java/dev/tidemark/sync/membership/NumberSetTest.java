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
            setOf(one).write(stored);

            assertThat(setOf(one).or(setOf(other))).isEqualTo(setOf(either));
            assertThat(setOf(one).and(setOf(other))).isEqualTo(setOf(both));
            assertThat(setOf(one).without(setOf(other))).isEqualTo(setOf(only));
            var sight = new Sight(setOf(one));
            assertThat(sight.showsWithin(first, last)).isEqualTo(inRange > 0);
            assertThat(sight.showsThroughout(first, last)).isEqualTo(inRange == last - first + 1);
            assertThat(NumberSet.read(stored.flip()).stream().toArray())
                    .isEqualTo(one.stream().asLongStream().toArray());
        });
    }

    private static BitSet bits(Random random) {
        return BitSet.valueOf(new long[] {random.nextInt(1 << SIZE)});
    }

    private static NumberSet setOf(BitSet bits) {
        return NumberSet.of(bits.stream().asLongStream());
    }
}
