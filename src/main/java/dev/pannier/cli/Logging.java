package dev.pannier.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.pannier.run.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Sends every library's log to standard error, quietly and with secrets masked. */
public final class Logging {
    /** Their failures reach the user as a run's one message; what they log besides repeats it at length. */
    private static final List<String> SILENCED = List.of(
            "org.apache.camel.processor.errorhandler",
            "org.apache.camel.impl.engine",
            "org.apache.camel.main",
            "org.apache.kafka",
            "org.mariadb",
            "org.postgresql",
            "com.microsoft",
            "software.amazon",
            "org.apache.hc");

    private static final List<String> WARNINGS_ONLY = List.of("org", "com", "io", "net");

    /** The logging system holds its loggers weakly, and would forget their levels. */
    private static final List<Logger> CONFIGURED = new ArrayList<>();

    private static volatile boolean statusLine;

    private Logging() {}

    enum Format {
        TEXT,
        JSON
    }

    /** Keeps the handlers during shutdown, when the last run reports how it ended. */
    public static final class LastingManager extends LogManager {
        @Override
        public void reset() {}
    }

    static void configure(Format format, boolean verbose) {
        statusLine = format == Format.TEXT && isTerminal();
        Logger root = Logger.getLogger("");
        for (Handler handler : root.getHandlers()) {
            root.removeHandler(handler);
        }
        root.addHandler(new StandardError(new Lines(format, verbose)));
        root.setLevel(Level.INFO);
        if (verbose) {
            List.of("pannier", "dev.pannier").forEach(name -> level(name, Level.FINE));
            level("org.apache.kafka", Level.WARNING);
        } else {
            WARNINGS_ONLY.forEach(name -> level(name, Level.WARNING));
            SILENCED.forEach(name -> level(name, Level.OFF));
        }
    }

    /** Java 22 to 24 claim a console always, so a terminal's own variable is asked for too. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal() {
        return System.console() != null
                && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
    }

    /** True if standard error is a terminal that a person is reading. */
    static boolean hasStatusLine() {
        return statusLine;
    }

    /** Replaces the text on the terminal's last line, which the next log line clears. */
    static void showStatus(String text) {
        if (statusLine) {
            // Wrapping is switched off meanwhile, so that a narrow terminal cuts the line instead of scrolling.
            System.err.print("\r\033[K\033[?7l" + text + "\033[?7h");
        }
    }

    private static void level(String name, Level level) {
        Logger logger = Logger.getLogger(name);
        logger.setLevel(level);
        CONFIGURED.add(logger);
    }

    private static final class StandardError extends Handler {
        StandardError(Formatter formatter) {
            setFormatter(formatter);
        }

        @Override
        public void publish(LogRecord record) {
            showStatus("");
            System.err.println(getFormatter().format(record));
        }

        @Override
        public void flush() {
            System.err.flush();
        }

        @Override
        public void close() {}
    }

    private static final class Lines extends Formatter {
        private final Format format;
        private final boolean verbose;

        Lines(Format format, boolean verbose) {
            this.format = format;
            this.verbose = verbose;
        }

        @Override
        public String format(LogRecord record) {
            StringWriter text = new StringWriter().append(formatMessage(record));
            if (verbose && record.getThrown() != null) {
                record.getThrown().printStackTrace(new PrintWriter(text.append('\n')));
            }
            String message = Secrets.hide(text.toString().stripTrailing());
            if (format == Format.JSON) {
                return "{\"time\":\"" + record.getInstant().truncatedTo(ChronoUnit.MILLIS) + "\",\"level\":\""
                        + level(record) + "\",\"logger\":" + quoted(String.valueOf(record.getLoggerName()))
                        + ",\"message\":" + quoted(message) + "}";
            }
            return verbose
                    ? record.getInstant().truncatedTo(ChronoUnit.MILLIS) + " " + level(record) + " " + message
                    : message;
        }

        private static String quoted(String text) {
            return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
        }

        private static String level(LogRecord record) {
            int level = record.getLevel().intValue();
            if (level >= Level.WARNING.intValue()) {
                return level >= Level.SEVERE.intValue() ? "error" : "warn";
            }
            return level >= Level.INFO.intValue() ? "info" : "debug";
        }
    }
}
