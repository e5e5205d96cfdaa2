package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.StartupRefusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.Driver;

class DatabaseUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://u:secret@db.test:6432/shop                       | secret
            POSTGRESQL://u:p%40ss%2Fw@db.test:6432/shop                 | p@ss/w
            postgres://u:p@ss#w+1%@db.test:6432/shop?sslmode=require    | p@ss#w+1%
            postgres://u:a/b${c}@db.test:6432/shop                      | a/b${c}
            jdbc:postgresql://db.test:6432/shop?user=u&password=a@b%26c | a@b&c
            """)
    void givesTheDriverTheLoginAsItWasTyped(String text, String password) {
        assertThat(Driver.parseURL(DatabaseUrl.parse(text).jdbc(), null))
                .containsEntry("PGHOST", "db.test")
                .containsEntry("PGPORT", "6432")
                .containsEntry("PGDBNAME", "shop")
                .containsEntry("user", "u")
                .containsEntry("password", password);
    }

    @Test
    void readsItsOwnJdbcFormBack() {
        var url = DatabaseUrl.parse("postgres://ann:a b+c%26@@db.example,db2.example/my shop?sslrootcert=system");

        assertThat(DatabaseUrl.parse(url.jdbc())).isEqualTo(url);
    }

    @Test
    void looksForThePrimaryAmongSeveralHosts() {
        assertThat(DatabaseUrl.parse("postgres://u@a.test,[::1]:5433/shop").properties())
                .containsEntry("targetServerType", "primary");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://u:secret@h/d",
                "host=h password=secret",
                "postgres://u:secret@h:port/d",
                "postgres://u:secret@h:99999/d"
            })
    void refusesOtherTextWithoutQuotingIt(String text) {
        assertThatThrownBy(() -> DatabaseUrl.parse(text))
                .isInstanceOf(StartupRefusal.class)
                .hasMessageNotContaining("secret");
    }
}
