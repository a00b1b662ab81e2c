package dev.pannier.files;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;

/** Makes a value into one visible path segment on any system, so that different values get different segments. */
final class Segments {
    static final String NULL = "__NULL__";
    private static final String EMPTY = "__EMPTY__";
    private static final String RESERVED = "/\\%:*?\"<>|{}";

    /** Most file systems allow 255 bytes, and the template may put more text in the same segment. */
    private static final int LONGEST_BYTES = 160;

    /** Even at four bytes each, these leave room for a digest. */
    private static final int CHARACTERS_KEPT = 30;

    private Segments() {}

    static String of(String value) {
        if (value.isEmpty()) {
            return EMPTY;
        }
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            boolean atEdge = i == 0 || i == value.length() - 1;
            boolean hides = i == 0 && (c == '_' || c == '~');
            if (c < ' ' || c == 0x7f || RESERVED.indexOf(c) >= 0 || hides || (atEdge && (c == '.' || c == ' '))) {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                escaped.append(c);
            }
        }
        byte[] bytes = escaped.toString().getBytes(StandardCharsets.UTF_8);
        return bytes.length <= LONGEST_BYTES
                ? escaped.toString()
                : escaped.substring(0, escaped.offsetByCodePoints(0, CHARACTERS_KEPT)) + "~"
                        + UUID.nameUUIDFromBytes(bytes);
    }
}
