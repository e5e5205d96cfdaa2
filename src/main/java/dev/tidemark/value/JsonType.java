package dev.tidemark.value;

/** {@code json} and {@code jsonb}: embedded, or as a string of their text if that would break clients' parsers. */
final class JsonType extends ValueType {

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
