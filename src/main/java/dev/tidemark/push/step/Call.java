package dev.tidemark.push.step;

import static dev.tidemark.problem.ApiException.invalid;

import dev.tidemark.db.Identifier;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.CallResult;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rules.SqlFunction;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call of one of the collection's functions.
 *
 * @param args JSON texts by name
 * @param refs arguments that get a new row's key, each with that row's ref
 */
public record Call(int index, SqlFunction function, Map<String, String> args, Map<String, String> refs)
        implements PushStep {
    private static final int MAX_RESULT_ROWS = 1000;
    private static final int MAX_RESULT_CHARS = 1 << 20;

    /** Picks the overload by the names of the arguments. */
    static Call read(int index, Mutation mutation, List<SqlFunction> overloads) {
        if (mutation.table() != null
                || mutation.ref() != null
                || mutation.force()
                || mutation.upsert()
                || !List.of(mutation.givenKey(), mutation.givenValues(), mutation.givenBase(), mutation.givenAdd())
                        .stream()
                        .allMatch(Map::isEmpty)) {
            throw invalid("A call has only 'function', 'args' and 'refs'.", "Leave the rest out.");
        }
        var given = new HashSet<>(mutation.givenArgs().keySet());
        if (!Collections.disjoint(given, mutation.givenRefs().keySet())) {
            throw invalid("An argument of " + mutation.subject() + " is in both 'args' and 'refs'.", "Give it once.");
        }
        given.addAll(mutation.givenRefs().keySet());
        var fitting = overloads.stream()
                .filter(function -> misfit(function, given) == null)
                .toList();
        if (fitting.size() != 1) {
            throw invalid(
                    mutation.subject() + " "
                            + (fitting.isEmpty()
                                    ? misfit(overloads.get(0), given)
                                    : "has several forms with these arguments")
                            + ".",
                    overloads.stream().map(Call::signature).collect(Collectors.joining(" or ", "It takes ", ".")));
        }
        return new Call(index, fitting.get(0), mutation.givenArgs(), mutation.givenRefs());
    }

    @Override
    public Call resolve(Function<String, NewRow> newRows) {
        var all = new HashMap<>(args);
        refs.forEach((name, ref) -> all.put(name, newRows.apply(ref).valueFor(name, ref)));
        return new Call(index, function, all, refs);
    }

    public CallResult run(Pipeline pipeline) throws SQLException {
        var arguments = new StringJoiner(", ", function.name().sql() + "(", ")");
        var params = new ArrayList<Object>();
        for (var argument : function.arguments()) {
            String json = args.get(argument.name());
            if (json != null) {
                arguments.add(Identifier.quote(argument.name()) + " => cast(? as " + argument.type() + ")");
                params.add(Pipeline.untyped(sqlText(argument, json)));
            }
        }
        // concat() prints any type without running a cast. IS NULL would also be true of a row of nulls.
        String sql = """
                select case when pg_catalog.num_nulls(result) = 0 then pg_catalog.concat(result) end
                  from (select %s as result offset 0) called limit %d""".formatted(arguments, MAX_RESULT_ROWS + 1);
        var type = function.returnForm().isNull() ? null : ValueType.of(function.returnForm());
        var rows =
                pipeline.query(sql, row -> json(type, row.getBytes(1)), params).all();
        if (rows.size() > MAX_RESULT_ROWS
                || rows.stream().mapToLong(String::length).sum() > MAX_RESULT_CHARS) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    function.name() + " returned more than " + MAX_RESULT_ROWS + " rows or 1 MB.",
                    "Let it write its result to a table of the collection.");
        }
        return new CallResult(index, function.returnsSet() ? "[" + String.join(",", rows) + "]" : rows.get(0));
    }

    private @Nullable String sqlText(SqlFunction.Argument argument, String json) {
        try {
            return ValueType.of(argument.form()).toSqlText(json);
        } catch (ApiException misfit) {
            throw invalid(
                    "The argument \"" + argument.name() + "\" of " + function.name() + ":",
                    misfit.problem().detail());
        }
    }

    private static String json(@Nullable ValueType type, byte @Nullable [] text) {
        if (type == null || text == null) {
            return "null";
        }
        var json = new JsonBuffer();
        type.writeJson(text, 0, text.length, json);
        return json.toString();
    }

    private static @Nullable String misfit(SqlFunction function, Set<String> given) {
        var unknown = new HashSet<>(given);
        function.arguments().forEach(argument -> unknown.remove(argument.name()));
        return !unknown.isEmpty()
                ? "has no argument \"" + Collections.min(unknown) + "\""
                : function.arguments().stream()
                        .filter(argument -> !argument.optional() && !given.contains(argument.name()))
                        .map(argument -> "needs the argument \"" + argument.name() + "\"")
                        .findFirst()
                        .orElse(null);
    }

    private static String signature(SqlFunction function) {
        return function.arguments().stream()
                .map(argument -> argument.optional() ? "[" + argument.name() + "]" : argument.name())
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
