package dev.tidemark.audit.revert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.DatabaseDefaults;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** Undoes a transaction as a new, logged one. */
@Singleton
public class Reverts {
    private static final int MAX_LISTED = 1000;

    /** Bad data, a constraint, a missing right or a changed definition, a trigger's own error. */
    private static final Set<String> REFUSAL_CLASSES = Set.of("22", "23", "27", "42", "44", "P0");

    private final Database database;
    private final LogStore log;
    private final Sealer sealer;
    private final AdminEvents adminEvents;
    private final DatabaseDefaults defaults;

    Reverts(Database database, LogStore log, Sealer sealer, AdminEvents adminEvents, DatabaseDefaults defaults) {
        this.database = database;
        this.log = log;
        this.sealer = sealer;
        this.adminEvents = adminEvents;
        this.defaults = defaults;
    }

    /** A dry run makes the same writes and rolls them back, so it meets the same constraints. */
    public Reverted revert(Caller caller, long version, boolean dryRun) {
        var head = sealer.awaitFresh();
        var plan = log.snapshot(connection -> new RevertPlan(connection, log, head, version));
        var context = "{\"revertOf\":" + version + "}";
        try {
            database.transaction(connection -> {
                Sql.execute(connection, "set local lock_timeout = '5s'; set local row_security = off");
                Sql.update(
                        connection,
                        "select set_config('tidemark.actor', ?, true), set_config('tidemark.context', ?, true)",
                        caller.name(),
                        context);
                defaults.apply(connection);
                new RevertRun(connection, plan, new HiddenChanges(connection, log, sealer, version)).run();
                if (dryRun) {
                    connection.rollback();
                } else {
                    adminEvents.record(connection, caller, "transaction.revert", Long.toString(version), null);
                }
                return dryRun;
            });
        } catch (DatabaseException failure) {
            if (!REFUSAL_CLASSES.contains(failure.sqlState().substring(0, 2))) {
                throw failure;
            }
            throw new ApiException(
                    ErrorCode.CONFLICT, "The revert was refused by " + culprit(failure) + ".", "Nothing was reverted.");
        }
        return new Reverted(
                version,
                dryRun,
                dryRun ? null : loggedVersion(head, caller, context).orElse(null),
                plan.steps().stream().limit(MAX_LISTED).map(Reverted.Change::of).toList(),
                plan.steps().size());
    }

    /** Never PostgreSQL's own message, which may quote values. */
    static String culprit(DatabaseException failure) {
        if (failure.sqlState().equals("42501")) {
            return "the database, as the service's role lacks a grant on the table or must bypass its row-level security";
        }
        return failure.serverError()
                .map(error -> error.getConstraint())
                .map(name -> "the constraint " + name)
                .orElse("the database with SQLSTATE " + failure.sqlState());
    }

    private Optional<Long> loggedVersion(Head before, Caller caller, String context) {
        var query = LogQuery.of(
                null,
                Position.endOf(before.version()),
                Position.endOf(sealer.awaitFresh().version()));
        return log.snapshot(connection -> {
            try (var entries = log.open(connection, query.byActor(caller.name()).expecting(1))) {
                var entry = entries.next();
                while (entry != null && !Arrays.equals(entry.context(), context.getBytes(UTF_8))) {
                    entry = entries.next();
                }
                return Optional.ofNullable(entry).map(Entry::version);
            }
        });
    }
}
