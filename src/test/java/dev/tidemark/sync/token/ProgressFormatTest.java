package dev.tidemark.sync.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.NumberSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The bytes are what the released build wrote for a client in each phase. */
class ProgressFormatTest {
    private static final String TABLES = "020304020c01020601";
    private static final String FINGERPRINTS = "0104fffffffffffffffe";

    @Test
    void opensALoad() {
        var progress = read("0a050a03010014" + TABLES + "020402" + FINGERPRINTS + "7b226964223a377d");

        assertThat(progress.phase()).isInstanceOf(Phase.Loading.class);
        assertThat(progress.pass().start()).isEqualTo(Pass.Start.MIXED);
        assertThat(progress.cursor().tableIds()).isEqualTo(NumberSet.between(4, 5));
        assertThat(progress.cursor().lastKey()).isEqualTo("{\"id\":7}".getBytes(UTF_8));
    }

    @Test
    void opensAReplay() {
        var progress = read("07050a03010318" + TABLES + "00" + FINGERPRINTS);

        assertThat(progress.phase()).isEqualTo(new Phase.Replaying(new Position(93, 2), Phase.Collapse.PASS));
        assertThat(List.of(progress.pass().base(), progress.pass().target(), progress.arriveAt, progress.tables.loadAt))
                .containsExactly(90L, 95L, 97L, 99L);
        assertThat(progress.targetsLeft).isOne();
        assertThat(List.of(progress.tables.ids, progress.tables.toClear, progress.tables.toLoad))
                .containsExactly(NumberSet.between(3, 6), NumberSet.of(12), NumberSet.of(6));
        assertThat(progress.tables.fingerprints).isEqualTo(Map.of(4, -2L));
    }

    @Test
    void opensASweepItsRecheckAndTheEndOfALoop() {
        assertThat(read("05050a03010011" + TABLES + "020401" + FINGERPRINTS).phase())
                .isEqualTo(new Phase.Sweeping(new ScanCursor(NumberSet.of(4), null)));
        assertThat(read("02050a03010111" + TABLES + "00" + FINGERPRINTS).phase())
                .isEqualTo(new Phase.Rechecking(new Position(98, 0)));
        assertThat(read("05050503010012" + TABLES + "00" + FINGERPRINTS).phase())
                .isEqualTo(new Phase.CaughtUp());
    }

    private static Progress read(String hex) {
        var progress = ProgressFormat.read(100, HexFormat.of().parseHex(hex));
        assertThat(HexFormat.of().formatHex(ProgressFormat.write(progress))).isEqualTo(hex);
        return progress;
    }
}
