package dev.tidemark.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** The wall clock of the suite's own servers, through libfaketime. The machine's clock is left alone. */
record FakeClock(Path file) {
    static FakeClock in(Path directory) throws IOException {
        return new FakeClock(Files.writeString(directory.resolve("clock"), "+0"));
    }

    Map<String, String> environment() {
        return Map.of(
                // The dynamic loader expands $LIB to this machine's library directory.
                "LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1",
                "FAKETIME_TIMESTAMP_FILE", file.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    }

    void setBehind(Duration offset) throws IOException {
        Files.writeString(file, "-" + offset.toSeconds());
    }
}
