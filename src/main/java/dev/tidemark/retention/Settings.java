package dev.tidemark.retention;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Objects;

/** The one row of database-wide settings. */
@Entity
public class Settings extends PanacheEntityBase {
    private static final int ONLY_ROW = 1;

    @Id
    int id;

    public String retention = "";
    public String archiveAfter = "";
    public boolean autoCleanup;

    public static Settings load() {
        return Objects.requireNonNull(findById(ONLY_ROW));
    }
}
