package dev.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

public final class Shell {
    private Shell() {}

    /** Runs a program to its end, which must be a success, and returns what it printed. */
    public static String run(Object... command) {
        try {
            var process = new ProcessBuilder(
                            Arrays.stream(command).map(Object::toString).toList())
                    .directory(new File("/"))
                    .redirectErrorStream(true)
                    .start();
            var output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.onExit().join().exitValue())
                    .as("%s: %s", Arrays.toString(command), output)
                    .isZero();
            return output;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
