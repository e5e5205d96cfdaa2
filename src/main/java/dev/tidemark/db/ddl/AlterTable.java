package dev.tidemark.db.ddl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The column clauses of an ALTER TABLE. The catalogs look the same after {@code alter id type bigint} as after
 * {@code alter id type bigint using id + 1}, and an event trigger gets no parse tree, so only the text tells them apart.
 * Whatever is not understood counts as an expression.
 */
public final class AlterTable {
    /** How a clause gets a column's new values. */
    public enum Conversion {
        /** Without USING. */
        ASSIGNED,
        /** By USING with casts to the new type alone. Unlike an assignment, these cut a string that is too long. */
        CAST,
        /** By USING with casts to text, and perhaps on to the new type. */
        THROUGH_TEXT,
        EXPRESSION
    }

    /** The length at which {@code describe_statement} cuts a text. */
    private static final int CUT_LENGTH = 100_000;

    private static final Set<String> TEXT_TYPES = Set.of("text", "varchar", "text [ ]", "varchar [ ]");
    private static final Map<String, String> TYPE_ALIASES =
            Map.of("int", "integer", "int4", "integer", "int8", "bigint", "int2", "smallint", "decimal", "numeric");

    private final Set<String> added = new HashSet<>();
    private final Set<String> altered = new HashSet<>();
    private final Map<String, Conversion> conversions = new HashMap<>();

    private AlterTable() {}

    /** Empty for another statement, and for one that may be incomplete or misread. */
    public static Optional<AlterTable> parse(@Nullable String sql) {
        if (sql == null || sql.length() >= CUT_LENGTH) {
            return Optional.empty();
        }
        var tokens = SqlToken.split(sql).stream()
                .filter(token -> token.kind() != SqlToken.Kind.COMMENT && !token.is(";"))
                .toList();
        var words = new Words(tokens);
        // Where such a string ends depends on standard_conforming_strings.
        boolean ambiguous = tokens.stream()
                .anyMatch(token ->
                        token.kind() == SqlToken.Kind.STRING && token.text().endsWith("\\'"));
        if (ambiguous || !words.skip("alter", "table")) {
            return Optional.empty();
        }
        words.skip("if", "exists");
        words.skip("only");
        do {
            words.name();
        } while (words.skip("."));
        words.skip("*");

        var statement = new AlterTable();
        do {
            if (!statement.read(new Words(words.until(",")))) {
                return Optional.empty();
            }
        } while (words.skip(","));
        return Optional.of(statement);
    }

    /**
     * Whether a script is seen to change the type of a column of that name, and only by casts. Format 1 logged all the
     * statements that were sent together. One that runs others may do anything.
     */
    public static boolean onlyCasts(String script, String column) {
        var conversions = new HashSet<Conversion>();
        var words = new Words(SqlToken.split(script).stream()
                .filter(token -> token.kind() != SqlToken.Kind.COMMENT)
                .toList());
        do {
            List<SqlToken> tokens = words.until(";");
            if (tokens.isEmpty()) {
                continue;
            }
            var statement = parse(script.substring(
                    tokens.get(0).from(), tokens.get(tokens.size() - 1).to()));
            statement.map(parsed -> parsed.conversions.get(column)).ifPresent(conversions::add);
            if (tokens.get(0).is("do")
                    || tokens.get(0).is("call")
                    || (statement.isEmpty()
                            && tokens.get(0).is("alter")
                            && tokens.stream().anyMatch(token -> token.is("using")))) {
                return false;
            }
        } while (words.skip(";"));
        return script.length() < CUT_LENGTH
                && words.atEnd()
                && !conversions.isEmpty()
                && !conversions.contains(Conversion.EXPRESSION);
    }

    /**
     * Whether the catalogs are certain to show the column as this statement added it. IF NOT EXISTS leaves that open,
     * and so does a further clause, which may take away the default that filled it.
     */
    public boolean adds(String column) {
        return added.contains(column) && !altered.contains(column);
    }

    /** By the name of each column whose type or generating expression it sets. */
    public Map<String, Conversion> conversions() {
        return conversions;
    }

    private boolean read(Words clause) {
        if (clause.skip("add")) {
            clause.skip("column");
            if (!clause.skip("if", "not", "exists")) {
                added.add(clause.name());
            }
            return true;
        } else if (!clause.skip("alter")) {
            return clause.skipAny(
                    "drop",
                    "set",
                    "reset",
                    "validate",
                    "enable",
                    "disable",
                    "owner",
                    "replica",
                    "cluster",
                    "force",
                    "no");
        } else if (clause.skip("constraint")) {
            return true;
        }
        clause.skip("column");
        String column = clause.name();
        altered.add(column);
        if (clause.skip("type") || clause.skip("set", "data", "type")) {
            conversions.merge(column, conversion(column, clause), (one, another) -> Conversion.EXPRESSION);
        } else if (clause.skip("set", "expression")) {
            conversions.put(column, Conversion.EXPRESSION);
        } else {
            return clause.skipAny("set", "drop", "add", "reset", "restart");
        }
        return true;
    }

    private static Conversion conversion(String column, Words clause) {
        String target = spelling(clause.until("collate", "using"));
        clause.until("using");
        if (!clause.skip("using")) {
            return Conversion.ASSIGNED;
        }
        var types = new ArrayList<String>();
        if (!readCasts(column, clause, types) || !clause.atEnd()) {
            return Conversion.EXPRESSION;
        }
        types.removeIf(target::equals);
        if (types.isEmpty()) {
            return Conversion.CAST;
        }
        return TEXT_TYPES.containsAll(types) ? Conversion.THROUGH_TEXT : Conversion.EXPRESSION;
    }

    /**
     * Reads the column inside any number of casts and parentheses. Anything that follows a type, such as {@code + 1},
     * is taken for part of its name, which then matches no type.
     */
    private static boolean readCasts(String column, Words words, List<String> types) {
        boolean cast = words.skip("cast", "(");
        if (cast || words.skip("(")) {
            if (!readCasts(column, words, types) || (cast && !words.skip("as"))) {
                return false;
            } else if (cast) {
                types.add(spelling(words.until()));
            }
            if (!words.skip(")")) {
                return false;
            }
        } else if (!words.name().equals(column)) {
            return false;
        }
        while (words.skip("::")) {
            types.add(spelling(words.until("::", "as")));
        }
        return true;
    }

    private static String spelling(List<SqlToken> type) {
        return type.stream()
                .map(token -> token.kind() == SqlToken.Kind.WORD
                        ? TYPE_ALIASES.getOrDefault(token.text(), token.text())
                        : token.text())
                .collect(Collectors.joining(" "))
                .replace("character varying", "varchar");
    }

    /** A place in a list of tokens. */
    private static final class Words {
        private final List<SqlToken> tokens;
        private int at;

        Words(List<SqlToken> tokens) {
            this.tokens = tokens;
        }

        boolean atEnd() {
            return at == tokens.size();
        }

        boolean skip(String... keywords) {
            for (int i = 0; i < keywords.length; i++) {
                if (at + i == tokens.size() || !tokens.get(at + i).is(keywords[i])) {
                    return false;
                }
            }
            at += keywords.length;
            return true;
        }

        boolean skipAny(String... keywords) {
            return List.of(keywords).stream().anyMatch(this::skip);
        }

        /** Empty, which no column is called, if something else comes next. */
        String name() {
            return !atEnd() && tokens.get(at).isName() ? tokens.get(at++).text() : "";
        }

        /** Takes all before one of the keywords outside brackets, or before a bracket that closes an earlier one. */
        List<SqlToken> until(String... keywords) {
            int start = at;
            for (int depth = 0; !atEnd(); at++) {
                SqlToken token = tokens.get(at);
                depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
                if (depth < 0 || (depth == 0 && List.of(keywords).stream().anyMatch(token::is))) {
                    break;
                }
            }
            return tokens.subList(start, at);
        }
    }
}
