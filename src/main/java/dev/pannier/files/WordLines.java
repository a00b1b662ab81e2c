package dev.pannier.files;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Lines of a keyword and URL-encoded words. Such text is stored, so later versions must go on reading it. */
final class WordLines {
    private final StringBuilder text = new StringBuilder();

    void add(String keyword, String... words) {
        text.append(keyword);
        for (String word : words) {
            text.append(' ')
                    .append(URLEncoder.encode(word, StandardCharsets.UTF_8).replace("%2F", "/"));
        }
        text.append('\n');
    }

    /** The words of each line that has this keyword. */
    static Stream<List<String>> find(String text, String keyword) {
        return text.lines()
                .filter(line -> line.startsWith(keyword + " "))
                .map(line -> Arrays.stream(line.split(" "))
                        .skip(1)
                        .map(word -> URLDecoder.decode(word, StandardCharsets.UTF_8))
                        .toList());
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
