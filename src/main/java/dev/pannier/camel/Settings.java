package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.camel.CamelContext;

/** The {@code pannier.*} properties. The command line's flags set these same properties. */
public final class Settings {
    public static final String ONCE = "pannier.once";
    public static final String DRY_RUN = "pannier.dryRun";
    public static final String AT = "pannier.at";
    public static final String ROUTES = "pannier.routes";

    private static final String PREFIX = "pannier.";
    private static final List<String> KNOWN = List.of(
            "once",
            "dryRun",
            "at",
            "routes",
            "exit",
            "zone",
            "state.folder",
            "state.url",
            "state.user",
            "state.password",
            "state.takeOverAfter",
            "monitor.host",
            "monitor.port");

    private final CamelContext context;

    Settings(CamelContext context) {
        this.context = context;
    }

    /** A misspelt one would otherwise leave its default in force, and so turn a dry run into a real one. */
    void refuseUnknown() {
        for (String name : context.getPropertiesComponent().loadProperties().stringPropertyNames()) {
            if (Names.fold(name).startsWith(PREFIX) && KNOWN.stream().noneMatch(known -> name.equals(PREFIX + known))) {
                throw new ConfigurationException("Pannier has no property " + name + ". Those that begin with " + PREFIX
                        + " are " + String.join(", ", KNOWN));
            }
        }
    }

    /** Any property, with its placeholders filled in; a blank one counts as unset. */
    public Optional<String> text(String name) {
        return context.getPropertiesComponent()
                .resolveProperty(name)
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    public boolean flag(String name) {
        String value = text(name).orElse("false");
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new ConfigurationException(name + "=" + value + " must be true or false");
        }
        return Boolean.parseBoolean(value);
    }

    /** Whether every route runs one time, whatever its schedule. */
    public boolean once() {
        return flag(ONCE) || dryRun() || text(AT).isPresent();
    }

    public boolean dryRun() {
        return flag(DRY_RUN);
    }

    /** Whether to end the JVM, with Pannier's exit code, when no route is left to run. */
    boolean exit() {
        return flag("pannier.exit");
    }

    /** The ids of the only routes to start; empty for all. */
    List<String> routes() {
        return text(ROUTES).stream()
                .flatMap(ids -> Arrays.stream(ids.split(",")))
                .map(String::strip)
                .toList();
    }

    public Path stateFolder() {
        return Path.of(text("pannier.state.folder").orElse(".pannier"));
    }

    public ZoneId zone() {
        return text("pannier.zone").map(name -> zone("pannier.zone", name)).orElse(ZoneOffset.UTC);
    }

    /** The time of a run that starts now. */
    public Instant runTime() {
        return text(AT).map(time -> instant(time, zone())).orElseGet(Instant::now);
    }

    /** Reads the value of {@link #AT}. */
    public static Instant instant(String text, ZoneId zone) {
        String iso = text.replace(' ', 'T');
        try {
            if (!iso.contains("T")) {
                return LocalDate.parse(iso).atStartOfDay(zone).toInstant();
            }
            return iso.matches(".*T.*[Z+-].*")
                    ? OffsetDateTime.parse(iso).toInstant()
                    : LocalDateTime.parse(iso).atZone(zone).toInstant();
        } catch (DateTimeException e) {
            throw new ConfigurationException(
                    "the run's time " + text + " must be like 2024-03-01, 2024-03-01T09:15 or 2024-03-01T09:15+09:00",
                    e);
        }
    }

    public static ZoneId zone(String option, String name) {
        try {
            return ZoneId.of(name.strip());
        } catch (DateTimeException e) {
            String near = Names.suggest(name, ZoneId.getAvailableZoneIds());
            throw new ConfigurationException(
                    option + "=" + name + " is not a time zone."
                            + (near.isEmpty() ? " Write it like Asia/Seoul, UTC or +09:00." : near),
                    e);
        }
    }
}
