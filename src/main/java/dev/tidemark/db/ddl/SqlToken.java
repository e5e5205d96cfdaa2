package dev.tidemark.db.ddl;

import dev.tidemark.db.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A piece of a statement that PostgreSQL has accepted. Whitespace lies between tokens.
 *
 * @param text a name without its quotes, a word in lower case, or else as written
 */
public record SqlToken(Kind kind, String text, int from, int to) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        COMMENT,
        SYMBOL
    }

    private static final Pattern NEXT = Pattern.compile("""
            \\s*+(?: (?<line>--[^\\n\\r]*+)
                   | (?<block>/\\*)
                   | (?<escaped>[eE]')
                   | (?<plain>')
                   | (?<name>")
                   | (?<dollar>\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$)
                   | (?<word>[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+)
                   | (?<number>\\.?\\d[\\w.]*+)
                   | (?<symbol>::|\\S))""", Pattern.COMMENTS);

    /** A string, name or comment that is not closed runs to the end. */
    public static List<SqlToken> split(String sql) {
        var tokens = new ArrayList<SqlToken>();
        var next = NEXT.matcher(sql);
        while (next.lookingAt()) {
            int from = next.end() - next.group().stripLeading().length();
            int to = next.end();
            Kind kind = Kind.STRING;
            if (next.group("line") != null || next.group("block") != null) {
                kind = Kind.COMMENT;
                to = next.group("line") != null ? to : endOfComment(sql, to);
            } else if (next.group("escaped") != null || next.group("plain") != null) {
                to = endOfQuotes(sql, to, '\'', next.group("escaped") != null);
            } else if (next.group("dollar") != null) {
                int closer = sql.indexOf(next.group("dollar"), to);
                to = closer < 0 ? sql.length() : closer + next.group("dollar").length();
            } else if (next.group("name") != null) {
                kind = Kind.QUOTED_NAME;
                to = endOfQuotes(sql, to, '"', false);
            } else {
                kind = next.group("word") != null
                        ? Kind.WORD
                        : next.group("number") != null ? Kind.NUMBER : Kind.SYMBOL;
            }
            tokens.add(new SqlToken(kind, textOf(kind, sql.substring(from, to)), from, to));
            next.region(to, sql.length());
        }
        return tokens;
    }

    /** Whether this is that keyword or symbol. */
    public boolean is(String keyword) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(keyword);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    private static String textOf(Kind kind, String written) {
        return switch (kind) {
            case WORD -> Identifier.foldAscii(written);
            case QUOTED_NAME ->
                written.substring(1, Math.max(1, written.length() - 1)).replace("\"\"", "\"");
            default -> written;
        };
    }

    private static int endOfQuotes(String sql, int from, char quote, boolean backslashEscapes) {
        int at = from;
        while (at < sql.length()) {
            char character = sql.charAt(at);
            boolean doubled = character == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
            if (character == quote && !doubled) {
                return at + 1;
            }
            at += doubled || (backslashEscapes && character == '\\') ? 2 : 1;
        }
        return sql.length();
    }

    /** Block comments nest. */
    private static int endOfComment(String sql, int from) {
        int depth = 1;
        int at = from;
        while (at < sql.length() && depth > 0) {
            int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        }
        return at;
    }
}
