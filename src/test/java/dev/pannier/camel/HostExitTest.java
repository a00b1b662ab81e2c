package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Cli;
import java.nio.file.Path;
import org.apache.camel.CamelContext;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.support.LifecycleStrategySupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code pannier.exit}, the exit code is Pannier's even where the host exits first. */
class HostExitTest {
    private static final String ROUTE = """
            - route:
                id: copy
                from:
                  uri: files:in.csv
                  parameters: {columns: id long}
                  steps:
                    - to: rows:throttle?rowsPerSecond=20
                    - to: files:out.csv
            """;

    @TempDir
    Path folder;

    /** Always wins the race that the Camel CLI wins now and then. */
    static final class HastyHost {
        public static void main(String[] args) throws Exception {
            Main main = new Main();
            main.configure().withRoutesIncludePattern("file:route.yaml");
            main.addMainListener(new MainListenerSupport() {
                @Override
                public void afterConfigure(BaseMainSupport configured) {
                    configured.getCamelContext().addLifecycleStrategy(new LifecycleStrategySupport() {
                        @Override
                        public void onContextStopped(CamelContext context) {
                            System.exit(0);
                        }
                    });
                }
            });
            main.run();
        }
    }

    private Cli host(String input) {
        return new Cli(folder)
                .mainClass(HastyHost.class)
                .jvmOption("-Dpannier.exit=true")
                .file("route.yaml", ROUTE)
                .file("in.csv", input);
    }

    @Test
    void aFailedRunExitsWithOne() {
        Cli.Result result = host("id\nbanana\n").run();

        assertThat(result.err()).contains("copy: failed");
        assertThat(result.exitCode()).isEqualTo(1);
    }

    @Test
    void aHostThatStopsPartWayExitsWithOne() {
        Cli.Result result = host("id\n" + "1\n".repeat(60))
                .jvmOption("-Dcamel.main.durationMaxSeconds=1")
                .run();

        assertThat(result.exitCode()).as(result.err()).isEqualTo(1);
    }

    @Test
    void aGoodRunExitsWithZeroAndLeavesNoTemporaryFile(@TempDir Path temporary) {
        Cli.Result result = host("id\n1\n")
                .mainClass(Main.class)
                .jvmOption("-Dcamel.main.routesIncludePattern=file:route.yaml")
                .jvmOption("-Djava.io.tmpdir=" + temporary)
                .run();

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(folder.resolve("out.csv")).hasContent("id\n1\n");
        assertThat(temporary).isEmptyDirectory();
    }
}
