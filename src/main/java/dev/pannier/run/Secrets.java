package dev.pannier.run;

import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;

/** Keeps secrets out of text that is shown or stored. Logging is process-wide, so the known secrets are too. */
public final class Secrets {
    private static final String MASK = "***";

    /** Masking anything shorter would garble ordinary words and numbers, and so give the secret away. */
    private static final int SHORTEST = 4;

    private static final String NAME = "(?:password|passwd|pwd|secret|token|secretKey|accessKey)=";

    /** A value runs to the separator that its name came after, since a password may hold the other one. */
    private static final Pattern SETTING = Pattern.compile("(?i)(" + NAME + ")"
            + "(RAW\\([^)]*\\)|\\{(?:}}|[^}])*}|\"[^\"]*\"|(?<=;\\w{0,20}" + NAME + ")[^;\\s]+|[^&\\s]+)");

    private static final Pattern SECRET_NAME = Pattern.compile("(?i)password|passwd|secret|token");
    private static final Pattern USER_INFO = Pattern.compile("(://[^/:@\\s]+:|:thin:[^/@\\s]+/)([^\\s/?;]+)(?=@)");

    private static final Set<String> KNOWN = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private Secrets() {}

    /** Hides this value wherever it appears from now on. */
    public static void register(String secret) {
        if (secret.length() >= SHORTEST) {
            KNOWN.add(secret);
        }
    }

    /** Registers the passwords inside a URL or a list of settings. */
    public static void registerWithin(String text) {
        SETTING.matcher(text).results().forEach(match -> register(match.group(2)));
        USER_INFO.matcher(text).results().forEach(match -> register(match.group(2)));
    }

    /** Registers the whole value if the name says that it is a secret, and otherwise any passwords inside it. */
    public static void registerProperty(String name, String value) {
        if (SECRET_NAME.matcher(name).find()) {
            register(value);
        } else {
            registerWithin(value);
        }
    }

    /** The text without anything registered or shaped like a password. */
    public static String hide(String text) {
        String hidden = text;
        for (String secret : KNOWN) {
            if (hidden.contains(secret)) {
                // Only as a whole word, or the password postgres would show itself in jdbc:***ql.
                hidden = hidden.replaceAll("(?<![a-z])" + Pattern.quote(secret) + "(?![a-z])", MASK);
            }
        }
        return hideInUrl(hidden);
    }

    /** Masks by shape alone, so that the result is the same in every process and may be part of an identity. */
    public static String hideInUrl(String url) {
        return USER_INFO.matcher(SETTING.matcher(url).replaceAll("$1" + MASK)).replaceAll("$1" + MASK);
    }
}
