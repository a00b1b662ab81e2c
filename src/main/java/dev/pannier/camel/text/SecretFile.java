package dev.pannier.camel.text;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import dev.pannier.run.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.spi.PropertiesFunction;

/** The placeholder <code>{{secretFile:PATH}}</code>: a file's text without its last line break, masked in all output. */
final class SecretFile implements PropertiesFunction {
    @Override
    public String getName() {
        return "secretFile";
    }

    @Override
    public String apply(String path) {
        try {
            String secret = Files.readString(Path.of(path)).replaceFirst("\\R\\z", "");
            Secrets.register(secret);
            return secret;
        } catch (IOException e) {
            throw new ConfigurationException("a secret file cannot be read: " + Failures.describe(e), e);
        }
    }
}
