package dev.pannier.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import dev.pannier.format.TextInput;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.text.JsonText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Streams the records of JSON text however it is laid out: values one after another, or the elements of arrays. */
final class JsonValues implements RecordBatches.Records {
    private final JsonParser parser;
    private final @Nullable JsonPointer root;
    private final long linesSkipped;

    /** Whether an array holds records. A file that starts with an object has none such, so there it is a bad row. */
    private boolean flattens;

    private boolean started;
    private boolean inArray;

    JsonValues(TextInput text, JsonOptions options) throws IOException {
        String root = options.root();
        parser = JsonText.factory()
                .createParser(
                        options.badEscapes() == JsonOptions.BadEscapes.FAIL
                                ? text
                                : new EscapeMender(text, options.badEscapes()));
        this.root = root == null ? null : JsonPointer.compile(root);
        linesSkipped = text.line() - 1;
    }

    @Override
    public long next(ByteBuilder out) throws IOException {
        while (!inArray || parser.nextToken() == JsonToken.END_ARRAY) {
            inArray = false;
            if (!nextRoot()) {
                return 0;
            }
            if (!flattens || parser.currentToken() != JsonToken.START_ARRAY) {
                break;
            }
            inArray = true;
        }
        long line = linesSkipped + parser.currentTokenLocation().getLineNr();
        JsonText.copy(parser, false, out);
        return line;
    }

    /** Moves past the rest of the last top-level value, and on to the root of the next. */
    private boolean nextRoot() throws IOException {
        while (!parser.getParsingContext().inRoot()) {
            parser.nextToken();
        }
        if (parser.nextToken() == null) {
            return false;
        }
        flattens |= root != null || (!started && parser.currentToken() == JsonToken.START_ARRAY);
        started = true;
        for (JsonPointer rest = root; rest != null && !rest.matches(); rest = rest.tail()) {
            if (!descend(rest)) {
                throw new BadValueException("has nothing at " + root + "; correct root");
            }
        }
        return true;
    }

    private boolean descend(JsonPointer step) throws IOException {
        boolean inObject = parser.currentToken() == JsonToken.START_OBJECT;
        if (!parser.currentToken().isStructStart()) {
            return false;
        }
        for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
            boolean wanted = inObject ? step.matchesProperty(parser.currentName()) : step.matchesElement(index);
            if (inObject) {
                parser.nextToken();
            }
            if (wanted) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }

    @Override
    public long line() {
        return linesSkipped + parser.currentLocation().getLineNr();
    }
}
