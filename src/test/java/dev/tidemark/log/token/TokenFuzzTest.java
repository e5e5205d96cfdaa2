package dev.tidemark.log.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.testing.Fuzz;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TokenFuzzTest {
    private static final List<String> PIECES = List.of("A", "z", "0", "-", "_", "=", "+", "%", "é", "\0", "AAAA");

    @Test
    void aTokenSurvivesItsTextAndAnyDamageIsRefused() {
        Fuzz.run(2000, random -> {
            Token token = anyToken(random);
            String text = token.toString();
            assertThat(text).matches("[A-Z][\\w-]+");
            assertThat(Token.parse("since", " " + text + "\n"))
                    .usingRecursiveComparison()
                    .isEqualTo(token);

            String damaged = Fuzz.mutate(random, text, PIECES);
            if (!damaged.equals(text)) {
                assertThatThrownBy(() -> Token.parse("since", damaged))
                        .isInstanceOfSatisfying(
                                ApiException.class,
                                refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID_TOKEN));
            }
        });
    }

    private static Token anyToken(Random random) {
        var position = new Position(
                random.nextLong() >>> (1 + random.nextInt(63)), Fuzz.pick(random, List.of(-1, 0, 300, Position.END)));
        var scope = Fuzz.pick(
                random, List.of(Scope.DATABASE, Scope.schema("s"), new Scope(Scope.Kind.TABLES, List.of(1L, 900L))));
        byte[] payload = new byte[random.nextInt(5)];
        random.nextBytes(payload);
        return new Token(
                Fuzz.pick(random, List.of(Token.Purpose.values())),
                random.nextInt(),
                scope,
                new Mark(position, random.nextLong(Times.micros(Instant.parse("9999-12-31T00:00:00Z")))),
                payload);
    }
}
