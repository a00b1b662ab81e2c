package dev.pannier.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.camel.Pannier;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPOutputStream;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A route's unit test that needs nothing but Pannier and camel-test-junit5. To test a route of your own, copy it and change
 * the route's file, its properties, the input and the assertions.
 */
class PurchasesToLakeTest extends CamelTestSupport {
    private static final String ROUTE = "routes/01-purchases-to-lake.yaml";

    @TempDir
    Path folder;

    @Override
    public void setupResources() {
        Properties properties = new Properties();
        properties.setProperty("data", folder.toString());
        properties.setProperty("lake", folder.resolve("lake").toString());
        properties.setProperty("pannier.state.folder", folder.resolve("state").toString());
        properties.setProperty("pannier.at", "2024-03-05");
        properties.setProperty("pannier.once", "true");
        camelContextConfiguration().withUseOverridePropertiesWithPropertiesComponent(properties);
        // Leaves the context stopped until the test has written its input.
        testConfiguration().withUseAdviceWith(true);
    }

    /** Runs the route once, and returns the exit code that the command line would give. */
    private int run() throws Exception {
        PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.resolveResource(context, "file:" + ROUTE));
        context.start();
        return Pannier.of(context).finished().get(30, TimeUnit.SECONDS);
    }

    private void givenPurchases(String rows) throws IOException {
        Path file = Files.createDirectories(folder.resolve("purchases")).resolve("sample_01.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(("id,account,time,purchase,comment\n" + rows).getBytes(StandardCharsets.UTF_8));
        }
    }

    @Test
    void filesLargeAccountsUnderTheRunsDate() throws Exception {
        givenPurchases("""
                1,19999,2024-03-01 09:15:00,20240301,too small
                2,20000,2024-03-02 10:00:00,20240302,NULL
                """);

        assertThat(run()).isZero();

        assertThat(folder.resolve("lake/purchases/2024-03-05/00000.csv")).hasContent("""
                id,account,time,purchase,comment
                2,20000,2024-03-02 10:00:00,2024-03-02,
                """);
    }

    @Test
    void writesNothingWhenADateIsImpossible() throws Exception {
        givenPurchases("1,20000,2024-03-01 09:15:00,20240230,no such day\n");

        assertThat(run()).isEqualTo(1);

        assertThat(folder.resolve("lake/purchases/2024-03-05")).doesNotExist();
    }
}
