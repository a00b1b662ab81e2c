package dev.pannier.rows.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Checks that text is one JSON value, and makes it compact. */
final class JsonValueParser implements ValueParser {
    private final Spelling spelling;

    JsonValueParser(Spelling spelling) {
        this.spelling = spelling;
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector into) {
        ByteBuilder compact = new ByteBuilder(to - from);
        try (JsonParser parser = JsonText.factory().createParser(text, from, to - from)) {
            if (parser.nextToken() == null) {
                if (spelling.strict()) {
                    throw new BadValueException("is empty, which is not JSON");
                }
                into.addNull();
                return;
            }
            JsonText.copy(parser, spelling.jsonDoubles(), compact);
            if (parser.nextToken() != null) {
                throw new BadValueException("is more than one JSON value");
            }
        } catch (JsonProcessingException e) {
            throw new BadValueException("is not JSON: " + JsonText.reason(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ((BytesVector) into).addBytes(compact.array(), 0, compact.length());
    }
}
