package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import dev.tidemark.value.json.JsonScanner;
import dev.tidemark.value.json.JsonText;

/** {@code json} and {@code jsonb}: embedded, or as a string of their text if that would break clients' parsers. */
final class JsonType extends ValueType {
    private final boolean verbatim;

    /** @param verbatim whether PostgreSQL keeps a document's whitespace, as it does for {@code json} */
    JsonType(boolean verbatim) {
        this.verbatim = verbatim;
    }

    @Override
    public boolean canLose() {
        return true;
    }

    @Override
    boolean mayLose(byte first) {
        return verbatim || first == 'n' || Bytes.isLiteralEscape(first);
    }

    /** Whitespace is dropped, null passes for SQL NULL, and a string may pass for a document that went out as one. */
    @Override
    boolean loses(byte[] text, int from, int to) {
        if (text[from] == 'n') {
            return true;
        }
        var scanner = new JsonScanner(text, from, to);
        if (!scanner.skipDocument() || scanner.sawWhitespace()) {
            return true;
        }
        return text[from] == '"' && JsonText.isUnembeddable(Bytes.of(JsonText.decodeString(text, from, to)));
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        return JsonText.embed(text, from, to, out);
    }

    @Override
    void writeEscaped(byte[] text, int from, int to, JsonBuffer out) {
        // Unescaping and compacting both only shorten the text, so a large document needs no room but its own.
        int start = out.size();
        Literals.unescape(text, from, to, out);
        int end = out.size();
        out.truncate(start);
        if (!JsonText.embed(out.array(), start, end, out)) {
            out.appendString(text, from, to, true);
        }
    }

    @Override
    String sqlText(JsonInput input) {
        if (input.isString()) {
            // A document that went out as a string comes back as the document.
            String content = input.decoded();
            if (JsonText.isUnembeddable(Bytes.of(content)) && !JsonInput.hasLoneSurrogate(content)) {
                return content;
            }
        }
        return input.raw();
    }
}
