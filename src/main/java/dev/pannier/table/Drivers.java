package dev.pannier.table;

import dev.pannier.rows.ConfigurationException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the JDBC driver for a URL. DriverManager would start every driver on the class path, and would not hand out one
 * from a jar that was loaded later.
 */
final class Drivers {
    private static final Map<String, String> BUNDLED = Map.of(
            "postgresql", "org.postgresql.Driver",
            "sqlite", "org.sqlite.JDBC",
            "mariadb", "org.mariadb.jdbc.Driver",
            "sqlserver", "com.microsoft.sqlserver.jdbc.SQLServerDriver");
    private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private Drivers() {}

    static Driver find(String url, Path folder) throws SQLException {
        String scheme = url.split(":", 3)[1];
        try {
            ClassLoader loader = loader(folder);
            String bundled = BUNDLED.get(scheme);
            if (bundled != null) {
                return (Driver) loader.loadClass(bundled).getConstructor().newInstance();
            }
            return offered(url, loader).orElseThrow(() -> missing(scheme, folder));
        } catch (ClassNotFoundException _) {
            throw missing(scheme, folder);
        } catch (ReflectiveOperationException | IOException | ServiceConfigurationError | LinkageError e) {
            throw new ConfigurationException("the driver for jdbc:" + scheme + ": could not be loaded: " + e, e);
        }
    }

    private static Optional<Driver> offered(String url, ClassLoader loader) throws SQLException {
        for (ServiceLoader.Provider<Driver> provider :
                ServiceLoader.load(Driver.class, loader).stream().toList()) {
            if (!BUNDLED.containsValue(provider.type().getName())) {
                Driver driver = provider.get();
                if (driver.acceptsURL(url)) {
                    return Optional.of(driver);
                }
            }
        }
        return Optional.empty();
    }

    private static ClassLoader loader(Path folder) throws IOException {
        ClassLoader own = Drivers.class.getClassLoader();
        if (!Files.isDirectory(folder)) {
            return own;
        }
        List<Path> jars = new ArrayList<>();
        List<URL> urls = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder.toAbsolutePath(), "*.jar")) {
            for (Path jar : listing) {
                jars.add(jar);
                urls.add(jar.toUri().toURL());
            }
        }
        return LOADERS.computeIfAbsent(jars, _ -> new URLClassLoader(urls.toArray(URL[]::new), own));
    }

    private static ConfigurationException missing(String scheme, Path folder) {
        return new ConfigurationException("no JDBC driver takes URLs that start with jdbc:" + scheme
                + ":. Correct the URL, or put the driver's jar in " + folder.toAbsolutePath());
    }
}
