package dev.tidemark.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestDatabase;
import java.util.HexFormat;

/** A value to erase, and the places to look for it afterwards. */
abstract class ErasureFixture extends ShopFixture {
    final String secret = TestDatabase.uniqueName("secret");

    String history(TableName table) {
        return api.get("/v1/changes", "table", table).items().toString();
    }

    /** Looks through every table of ours, for the text and for its bytes. */
    void assertNowhereInTidemark() {
        var hex = HexFormat.of().formatHex(secret.getBytes(UTF_8));
        assertThat(db.strings("select tablename from pg_tables where schemaname = 'tidemark'"))
                .isNotEmpty()
                .filteredOn(name ->
                        db.number("select count(*) from tidemark." + name + " t where t::text ~ ?", secret + "|" + hex)
                                > 0)
                .isEmpty();
    }
}
