package dev.tidemark.db;

import dev.tidemark.problem.ApiException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Names of schemas, tables and columns, to and from SQL syntax. */
public final class Identifier {
    private static final int MAX_BYTES = 63;
    private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");
    private static final Pattern PART = Pattern.compile(
            "\\s*+(?:\"(?<quoted>(?:[^\"\\x00]++|\"\")++)\"|(?<bare>[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+))"
                    + "\\s*+(?<dot>\\.)?");

    /** The words that quote_ident() quotes in every supported version of PostgreSQL. */
    private static final Set<String> KEYWORDS = Set.of("""
            all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both
            case cast char character check coalesce collate collation column concurrently constraint create cross
            current_catalog current_date current_role current_schema current_time current_timestamp current_user dec
            decimal default deferrable desc distinct do else end except exists extract false fetch float for foreign
            freeze from full grant greatest group grouping having ilike in initially inner inout int integer intersect
            interval into is isnull join lateral leading least left like limit localtime localtimestamp national
            natural nchar none normalize not notnull null nullif numeric offset on only or order out outer overlaps
            overlay placing position precision primary real references returning right row select session_user setof
            similar smallint some substring symmetric table tablesample then time timestamp to trailing treat trim
            true union unique user using values varchar variadic verbose when where window with xmlattributes
            xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable
            """.split("\\s+"));

    private Identifier() {}

    /** Reads one name as SQL does: folded to lower case, unless it is in double quotes. */
    public static String parse(String text) {
        var parts = parseDotted(text);
        if (parts.size() > 1) {
            throw invalid(text, "it has a dot, and a single name is expected");
        }
        return parts.get(0);
    }

    /** The name in double quotes, safe to put into a statement. */
    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The name for people and responses: quoted only where SQL needs it. */
    public static String display(String name) {
        return PLAIN.matcher(name).matches() && !KEYWORDS.contains(name) ? name : quote(name);
    }

    static List<String> parseDotted(String text) {
        var parts = new ArrayList<String>();
        var part = PART.matcher(text);
        while (part.lookingAt()) {
            var quoted = part.group("quoted");
            var name = quoted == null ? foldAscii(part.group("bare")) : quoted.replace("\"\"", "\"");
            if (name.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
                throw invalid(text, "PostgreSQL's names have at most " + MAX_BYTES + " bytes");
            }
            parts.add(name);
            if (part.group("dot") == null) {
                if (part.end() == text.length()) {
                    return parts;
                }
                break;
            }
            part.region(part.end(), text.length());
        }
        throw invalid(text, text.isBlank() ? "it is empty" : "it is not in SQL syntax");
    }

    static ApiException invalid(String text, String reason) {
        return ApiException.invalid(
                "'" + text + "' is not a valid name: " + reason + ".",
                "Write it as in SQL, with double quotes around a part that has capitals, spaces or punctuation.");
    }

    /** In a UTF-8 database PostgreSQL folds only A to Z, so toLowerCase() would name another table. */
    public static String foldAscii(String name) {
        var folded = name.toCharArray();
        for (int i = 0; i < folded.length; i++) {
            if (folded[i] >= 'A' && folded[i] <= 'Z') {
                folded[i] = Character.toLowerCase(folded[i]);
            }
        }
        return new String(folded);
    }
}
