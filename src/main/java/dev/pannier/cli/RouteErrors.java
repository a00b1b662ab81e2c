package dev.pannier.cli;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.util.Optional;
import org.apache.camel.spi.Resource;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Turns what Camel and the YAML parser throw into one message with the file and the line. */
final class RouteErrors {
    private RouteErrors() {}

    @FunctionalInterface
    interface Loading {
        void run() throws Exception;
    }

    static void in(Resource file, Loading loading) {
        try {
            loading.run();
        } catch (Exception e) {
            Optional<ConfigurationException> own = Failures.find(e, ConfigurationException.class);
            if (own.isPresent() && String.valueOf(own.get().getMessage()).startsWith(file.getLocation())) {
                throw own.get();
            }
            throw new ConfigurationException(file.getLocation() + describe(e), e);
        }
    }

    /** The innermost marked exception is the one nearest to the fault. */
    private static String describe(Throwable failure) {
        String message = ": " + Failures.describe(failure);
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof MarkedYamlEngineException marked) {
                String line = marked.getProblemMark()
                        .map(mark -> ", line " + (mark.getLine() + 1))
                        .orElse("");
                message = line + ": " + marked.getProblem()
                        + (marked.getCause() == null ? "" : ": " + Failures.describe(marked.getCause()));
            }
        }
        return message;
    }
}
