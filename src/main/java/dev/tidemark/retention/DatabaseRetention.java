package dev.tidemark.retention;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.log.archive.store.ArchiveConfig;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.sql.Connection;
import java.sql.SQLException;

/** The database's own retention policy. Call it in a catalog transaction. */
@Singleton
public class DatabaseRetention {
    private final AdminEvents events;
    private final ArchiveConfig archive;

    DatabaseRetention(AdminEvents events, ArchiveConfig archive) {
        this.events = events;
        this.archive = archive;
    }

    public RetentionPolicy get() {
        return RetentionPolicy.of(Settings.load());
    }

    void check(RetentionPolicy change) {
        archive.requireFor(change.archiveAfter());
    }

    /** Call {@link Graces#note} first. */
    public RetentionPolicy set(Connection connection, Caller caller, RetentionPolicy change) throws SQLException {
        check(change);
        var settings = Settings.load();
        Settings.getEntityManager().refresh(settings, LockModeType.PESSIMISTIC_WRITE);
        if (change.retention() != null) {
            settings.retention = change.retention().text();
        }
        if (change.archiveAfter() != null) {
            settings.archiveAfter = change.archiveAfter().text();
        }
        if (change.autoCleanup() != null) {
            settings.autoCleanup = change.autoCleanup();
        }
        var policy = RetentionPolicy.of(settings);
        events.record(connection, caller, "retention.set", "database", policy);
        CatalogStore.announceChange(connection);
        return policy;
    }
}
