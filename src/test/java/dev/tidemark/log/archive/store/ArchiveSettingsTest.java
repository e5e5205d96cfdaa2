package dev.tidemark.log.archive.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.catalog.ArchiveAfter;
import dev.tidemark.problem.StartupRefusal;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchiveSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url=gs://bucket/x                                     | it starts with gs:
            url=s3:/bucket                                        | names no valid bucket
            url=s3://My_Bucket/x                                  | names no valid bucket
            url=s3://bucket/x                                     | TIDEMARK_ARCHIVE_S3_ENDPOINT is not set
            url=s3://bucket s3-endpoint=127.0.0.1:1               | TIDEMARK_ARCHIVE_S3_ENDPOINT is no URL
            url=s3://bucket s3-endpoint=http://127.0.0.1:1        | TIDEMARK_ARCHIVE_S3_ACCESS_KEY is not set
            url=s3://bucket s3-endpoint=http://[::1] s3-region=a/ | TIDEMARK_ARCHIVE_S3_REGION is no region
            url=pom.xml/archive                                   | a directory that this user can write""")
    void aWrongSettingIsRefusedAtStartUpWithItsCause(String settings, String cause) {
        assertThatThrownBy(() -> new ArchiveStore(config(settings.split(" "))).checkSettings(new StartupEvent()))
                .isInstanceOf(StartupRefusal.class)
                .hasMessageContaining(cause);
    }

    @Test
    void archiveAfterNeedsAnArchive() {
        config().requireFor(ArchiveAfter.NEVER);

        assertThatThrownBy(() -> config().requireFor(new ArchiveAfter("P30D")))
                .hasMessageContaining("Set TIDEMARK_ARCHIVE_URL");
    }

    private static ArchiveConfig config(String... settings) {
        var builder = new SmallRyeConfigBuilder().withMapping(ArchiveConfig.class);
        Stream.of(settings)
                .map(setting -> setting.split("="))
                .forEach(pair -> builder.withDefaultValue("tidemark.archive." + pair[0], pair[1]));
        return builder.build().getConfigMapping(ArchiveConfig.class);
    }
}
