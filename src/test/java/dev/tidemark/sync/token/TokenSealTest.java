package dev.tidemark.sync.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.ApiException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenSealTest {
    private final TokenSeal seal = new TokenSeal("a secret");

    /** The released build gives these, and so do Python's hmac and {@code openssl enc -aes-256-ctr}. */
    @ParameterizedTest
    @CsvSource({
        "7 0 DATABASE[] key, 01, e01b2c72ec56937bb83c914210027220ac",
        "user zoë, 61207061796c6f61642074686174206973206c6f6e676572207468616e206f6e6520626c6f636b,"
                + " 11faeba96e5de6e52aabd791ac75835be8f7fee3958204af568fc783b39d960a"
                + "cf495f065df7a40431d75928cc8d1017b8f7071f08eedb"
    })
    void matchesTheTestVectors(String context, String payload, String sealed) {
        var hex = HexFormat.of();

        assertThat(seal.seal(context, hex.parseHex(payload))).isEqualTo(hex.parseHex(sealed));
        assertThat(seal.open(context, hex.parseHex(sealed))).isEqualTo(hex.parseHex(payload));
    }

    @Test
    void refusesAnyFlippedBitAnotherContextAndAnotherSecret() {
        byte[] sealed = seal.seal("user ann", "payload".getBytes(UTF_8));

        for (int bit = 0; bit < 8 * sealed.length; bit++) {
            byte[] altered = sealed.clone();
            altered[bit / 8] ^= (byte) (1 << (bit % 8));
            assertThatThrownBy(() -> seal.open("user ann", altered)).isInstanceOf(ApiException.class);
        }
        assertThatThrownBy(() -> seal.open("user bob", sealed)).isInstanceOf(ApiException.class);
        assertThatThrownBy(() -> new TokenSeal("another").open("user ann", sealed))
                .isInstanceOf(ApiException.class);
    }
}
