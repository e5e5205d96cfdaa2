package dev.tidemark.rules.admin;

import dev.tidemark.db.Identifier;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.rules.SqlFunction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a collection's role and functions. They are named and not bound by id, so they can go missing later. */
final class PushGrants {
    private PushGrants() {}

    /** Each is a sentence with its remedy. */
    static List<String> problems(Connection connection, @Nullable String runAs, List<TableName> functions)
            throws SQLException {
        var problems = new ArrayList<String>();
        if (runAs != null) {
            roleProblem(connection, runAs).ifPresent(problems::add);
        }
        for (TableName function : functions) {
            if (SqlFunction.callable(connection, function).isEmpty()) {
                problems.add("There is no function " + function + " that a device can call. It must name all its"
                        + " arguments, have no variadic or polymorphic one, and be no procedure or trigger function.");
            }
        }
        return problems;
    }

    private static Optional<String> roleProblem(Connection connection, String role) throws SQLException {
        // Since PostgreSQL 16 a member may lack the right to SET ROLE.
        var mayBecome = Sql.first(connection, """
                select pg_catalog.pg_has_role(session_user, oid,
                         case when pg_catalog.current_setting('server_version_num')::int < 160000 then 'member' else 'set' end)
                  from pg_catalog.pg_roles where rolname::text = ?""", row -> row.getBoolean(1), role);
        String name = Identifier.display(role);
        if (mayBecome.isEmpty()) {
            return Optional.of("There is no role " + name + " to run as. Spell it as pg_roles does.");
        }
        return mayBecome.get()
                ? Optional.empty()
                : Optional.of("The service's database role may not run as " + name + ". Grant " + name + " to it.");
    }
}
