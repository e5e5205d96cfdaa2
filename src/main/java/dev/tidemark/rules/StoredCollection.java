package dev.tidemark.rules;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.TableName;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import org.hibernate.annotations.ColumnTransformer;
import org.jspecify.annotations.Nullable;

@Entity
@jakarta.persistence.Table(name = "collection")
public class StoredCollection extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    int id;

    public String name = "";

    /** An array of {@link Rule} as JSON. */
    @ColumnTransformer(write = "?::jsonb")
    public String rules = "[]";

    @Column(name = "run_as")
    public @Nullable String runAs;

    /** An array of names as JSON. */
    @ColumnTransformer(write = "?::jsonb")
    public String functions = "[]";

    @Column(name = "saved_version")
    public long savedVersion;

    public static Optional<StoredCollection> named(String name) {
        return find("name", name).firstResultOptional();
    }

    /** Its rules, on the tables that now stand for those they were saved for. */
    public List<Rule> readRules(Connection connection, Catalog catalog) {
        return new InheritedRules(connection, catalog, savedVersion).of(List.of(StoredJson.read(rules, Rule[].class)));
    }

    public List<TableName> readFunctions() {
        return List.of(StoredJson.read(functions, TableName[].class));
    }
}
