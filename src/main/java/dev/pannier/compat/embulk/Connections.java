package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The connection settings that the database plugins share. */
final class Connections {
    static final List<String> TYPES = List.of("postgresql", "mysql", "sqlserver", "jdbc");

    private Connections() {}

    /** The table's name as {@code table:} reads it, with its schema in front. */
    static String table(Section plugin) {
        return plugin.text("schema").map(schema -> quoted(schema) + ".").orElse("") + quoted(plugin.required("table"));
    }

    /** The table's name as the database's own SQL has it. An unknown database is left to fold a plain name's case. */
    static String inSql(Section plugin, String type) {
        return Stream.concat(plugin.text("schema").stream(), Stream.of(plugin.required("table")))
                .map(name -> type.equals("mysql")
                        ? "`" + name.replace("`", "``") + "`"
                        : type.equals("jdbc") && name.matches("\\w+") ? name : Quote.name(name))
                .collect(Collectors.joining("."));
    }

    private static String quoted(String name) {
        return name.matches("[\\p{L}\\p{N}_$\uE000\uE001-]+") ? name : Quote.name(name);
    }

    /** {@code role} names the connection in the properties of a converted route. */
    static void connect(Job job, Section plugin, String type, String role, Address table) {
        Section options = plugin.section("options");
        Map<String, String> settings = new LinkedHashMap<>();
        String url = switch (type) {
            case "postgresql" -> postgres(plugin, settings);
            case "mysql" -> mysql(plugin, settings);
            case "sqlserver" -> plugin.text("url").orElseGet(() -> sqlServer(plugin, settings));
            default -> plugin.required("url");
        };
        options.keys().forEach(name -> settings.put(name, options.text(name, "")));
        table.with("url", job.translation.url(role + ".url", withSettings(url, settings)))
                .withAny("user", plugin.text("user"))
                .withAny(
                        "password",
                        plugin.text("password")
                                .filter(text -> !text.isEmpty())
                                .map(text -> job.translation.secret(role + ".password", text)))
                .withAny(
                        "connectTimeout",
                        plugin.text("connect_timeout")
                                .filter(text -> !text.equals("0"))
                                .map(seconds -> seconds + "s"));
        Optional<String> driver = plugin.text("driver_path");
        if (type.equals("jdbc")) {
            table.withAny(
                    "drivers", driver.map(jar -> jar.contains("/") ? jar.substring(0, jar.lastIndexOf('/') + 1) : "."));
        }
        plugin.tuning(
                "driver_class",
                "driver_type",
                "native_driver_path",
                "socket_timeout",
                "transaction_isolation",
                "use_legacy_datetime_code");
    }

    private static String postgres(Section plugin, Map<String, String> settings) {
        if (plugin.flag("ssl", false)) {
            settings.put("sslmode", "require");
        }
        plugin.text("schema").ifPresent(schema -> settings.put("currentSchema", quoted(schema)));
        plugin.text("application_name").ifPresent(name -> settings.put("ApplicationName", name));
        String session =
                plugin.text("role_name").map(role -> "-c role=" + role + " ").orElse("")
                        + plugin.text("statement_timeout_millis")
                                .map(millis -> "-c statement_timeout=" + millis)
                                .orElse("");
        if (!session.isEmpty()) {
            settings.put("options", session.strip());
        }
        return "jdbc:postgresql://" + address(plugin, "5432") + "/" + plugin.required("database");
    }

    private static String mysql(Section plugin, Map<String, String> settings) {
        switch (plugin.choice("ssl", "disable", List.of("disable", "false", "enable", "true", "verify"))) {
            case "enable", "true" -> settings.put("sslMode", "trust");
            case "verify" -> settings.put("sslMode", "verify-ca");
            default -> {}
        }
        return "jdbc:mysql://" + address(plugin, "3306") + "/" + plugin.required("database");
    }

    /** Embulk's drivers did not encrypt unless asked to, where the present one demands a trusted certificate. */
    private static String sqlServer(Section plugin, Map<String, String> settings) {
        plugin.text("instance").ifPresent(name -> settings.put("instanceName", name));
        plugin.text("database").ifPresent(name -> settings.put("databaseName", name));
        plugin.text("application_name").ifPresent(name -> settings.put("applicationName", name));
        settings.put("encrypt", "false");
        if (plugin.flag("integratedSecurity", false)) {
            settings.put("integratedSecurity", "true");
        }
        return "jdbc:sqlserver://" + (plugin.has("instance") ? plugin.required("host") : address(plugin, "1433"));
    }

    private static String address(Section plugin, String usualPort) {
        return plugin.required("host") + ":" + plugin.text("port", usualPort);
    }

    private static String withSettings(String url, Map<String, String> settings) {
        boolean semicolons = url.matches("(?s)jdbc:(sqlserver|jtds|h2|db2|derby):.*");
        StringBuilder full = new StringBuilder(url);
        settings.forEach((name, value) -> {
            full.append(semicolons ? ";" : full.indexOf("?") < 0 ? "?" : "&")
                    .append(name)
                    .append('=');
            if (semicolons) {
                full.append(value.matches("(?s).*[;{} ].*") ? "{" + value.replace("}", "}}") + "}" : value);
            } else if (url.startsWith("jdbc:postgresql:")) {
                full.append(Pattern.compile("[%&+ =\"]")
                        .matcher(value)
                        .replaceAll(found -> URLEncoder.encode(found.group(), StandardCharsets.UTF_8)));
            } else {
                full.append(value);
            }
        });
        return full.toString();
    }
}
