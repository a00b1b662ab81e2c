package dev.pannier.camel.table;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Durations;
import dev.pannier.table.Database;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** How to reach a database. The component's are the defaults of its endpoints'. */
@UriParams
public final class ConnectionOptions {
    @UriParam(secret = true, description = "The JDBC URL, such as jdbc:postgresql://host:5432/database.")
    private @Nullable String url;

    @UriParam(label = "security", description = "The database user.")
    private @Nullable String user;

    @UriParam(label = "security", secret = true, description = "The user's password.")
    private @Nullable String password;

    @UriParam(description = "A DataSource bean, written as #name, in place of url, user and password.")
    private @Nullable DataSource dataSource;

    @UriParam(defaultValue = "20s", description = "How long to wait for the database to answer a new connection.")
    private @Nullable String connectTimeout;

    @UriParam(defaultValue = "drivers", description = "The folder that holds the jars of other JDBC drivers.")
    private @Nullable String drivers;

    /** The defaults' credentials go only to the defaults' URL, or to any if they name none. */
    Database database(ConnectionOptions defaults, CamelContext context) {
        ConnectionOptions place = url != null || dataSource != null ? this : defaults;
        if (place.url != null && place.dataSource != null) {
            throw new ConfigurationException("url and dataSource both name the database; keep one");
        }
        Database database;
        if (place.dataSource != null) {
            database = Database.of(place.dataSource, "dataSource " + beanName(place.dataSource, context));
        } else if (place.url != null) {
            ConnectionOptions login = defaults.url == null || defaults.url.equals(place.url) ? defaults : this;
            database = Database.at(
                    place.url,
                    either(user, login.user),
                    either(password, login.password),
                    Path.of(Objects.requireNonNullElse(either(drivers, defaults.drivers), Database.DRIVERS_FOLDER)));
        } else {
            throw new ConfigurationException("table: needs a database. Set url (such as jdbc:sqlite:warehouse.db) or"
                    + " dataSource here, or the property camel.component.table.url");
        }
        String timeout = either(connectTimeout, defaults.connectTimeout);
        return timeout == null ? database : database.withConnectTimeout(Durations.parse("connectTimeout", timeout));
    }

    private static @Nullable String either(@Nullable String own, @Nullable String fallback) {
        String chosen = own != null ? own : fallback;
        return chosen == null || chosen.isEmpty() ? null : chosen;
    }

    @SuppressWarnings("ReferenceEquality")
    private static String beanName(DataSource source, CamelContext context) {
        return context.getRegistry().findByTypeWithName(DataSource.class).entrySet().stream()
                .filter(bean -> bean.getValue() == source)
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst()
                .orElse(source.getClass().getSimpleName());
    }

    public @Nullable String getUrl() {
        return url;
    }

    public void setUrl(@Nullable String url) {
        this.url = url;
    }

    public @Nullable String getUser() {
        return user;
    }

    public void setUser(@Nullable String user) {
        this.user = user;
    }

    public @Nullable String getPassword() {
        return password;
    }

    public void setPassword(@Nullable String password) {
        this.password = password;
    }

    public @Nullable DataSource getDataSource() {
        return dataSource;
    }

    public void setDataSource(@Nullable DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public @Nullable String getConnectTimeout() {
        return connectTimeout;
    }

    public void setConnectTimeout(@Nullable String connectTimeout) {
        this.connectTimeout = connectTimeout;
    }

    public @Nullable String getDrivers() {
        return drivers;
    }

    public void setDrivers(@Nullable String drivers) {
        this.drivers = drivers;
    }
}
