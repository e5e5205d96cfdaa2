package dev.tidemark.value.json;

/** Embeds JSON that somebody else wrote, on one line and with its numbers and escapes untouched. */
public final class JsonText {
    /** Common parsers give up at 512 or 1,000 levels, and a client would lose the whole page to one value. */
    static final int MAX_EMBEDDED_DEPTH = 500;

    private JsonText() {}

    /** Embeds valid JSON compactly, and writes anything else as a JSON string. */
    public static void writeLenient(byte[] text, JsonBuffer out) {
        if (!embed(text, 0, text.length, out)) {
            out.appendString(text, 0, text.length);
        }
    }

    /** Returns false, with nothing written, unless the text is JSON that ordinary clients can parse. */
    public static boolean embed(byte[] text, int from, int to, JsonBuffer out) {
        var scanner = new JsonScanner(text, from, to);
        if (!scanner.skipDocument() || breaksClients(scanner)) {
            return false;
        }
        if (scanner.sawWhitespace()) {
            compact(text, from, to, out);
        } else {
            out.append(text, from, to);
        }
        return true;
    }

    /** Whether the text is valid JSON that {@link #embed} refuses. */
    public static boolean isUnembeddable(byte[] text) {
        var scanner = new JsonScanner(text, 0, text.length);
        return scanner.skipDocument() && breaksClients(scanner);
    }

    private static boolean breaksClients(JsonScanner scanned) {
        return scanned.sawLoneSurrogate() || scanned.maxDepth() > MAX_EMBEDDED_DEPTH;
    }

    /** Appends valid JSON without its whitespace. The text may lie in {@code out}'s own array, just past its size. */
    static void compact(byte[] text, int from, int to, JsonBuffer out) {
        out.ensure(to - from);
        int copiedTo = from;
        int at = from;
        while (at < to) {
            byte character = text[at++];
            if (character == '"') {
                at = Bytes.indexOfEither(text, at, to, '"', '\\');
                while (text[at] == '\\') {
                    at = Bytes.indexOfEither(text, at + 2, to, '"', '\\');
                }
                at++;
            } else if (JsonScanner.isWhitespace(character)) {
                out.append(text, copiedTo, at - 1);
                copiedTo = at;
            }
        }
        out.append(text, copiedTo, to);
    }

    /** The content of the valid JSON string that lies, with its quotes, between {@code from} and {@code to}. */
    public static String decodeString(byte[] json, int from, int to) {
        int end = to - 1;
        int at = Bytes.indexOfEither(json, from + 1, end, '\\', '\\');
        String head = Bytes.string(json, from + 1, at);
        if (at == end) {
            return head;
        }
        var decoded = new StringBuilder(end - from).append(head);
        while (at < end) {
            byte escape = json[at + 1];
            int runStart = at + (escape == 'u' ? 6 : 2);
            decoded.append(
                    switch (escape) {
                        case 'u' -> (char) JsonScanner.codeUnit(json, at + 2, end);
                        case 'b' -> '\b';
                        case 'f' -> '\f';
                        case 'n' -> '\n';
                        case 'r' -> '\r';
                        case 't' -> '\t';
                        default -> (char) escape;
                    });
            at = Bytes.indexOfEither(json, runStart, end, '\\', '\\');
            decoded.append(Bytes.string(json, runStart, at));
        }
        return decoded.toString();
    }
}
