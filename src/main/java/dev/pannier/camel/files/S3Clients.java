package dev.pannier.camel.files;

import dev.pannier.files.S3Store;
import dev.pannier.files.Store;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.time.Duration;
import org.apache.camel.CamelContext;
import org.apache.camel.component.aws2.s3.AWS2S3Component;
import org.apache.camel.component.aws2.s3.AWS2S3Configuration;
import org.apache.camel.component.aws2.s3.AWS2S3Endpoint;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/** The S3 client that {@code files:} endpoints share, built by a camel-aws2-s3 component from its own settings. */
final class S3Clients {
    private final CamelContext context;
    private final String name;
    private @Nullable AWS2S3Endpoint endpoint;

    S3Clients(CamelContext context, String name) {
        this.name = name;
        this.context = context;
    }

    Store store(Duration timeout) {
        return new S3Store(this::client, timeout);
    }

    /** Starting an endpoint is the way to a client that every version of the component has. */
    private synchronized S3Client client() {
        if (endpoint == null) {
            AWS2S3Component component = context.getComponent(name, AWS2S3Component.class);
            if (component == null) {
                throw new ConfigurationException("s3Component=" + name + " names no bean that is an AWS2S3Component");
            }
            AWS2S3Configuration settings = component.getConfiguration().copy();
            requireCredentials(settings);
            // With a file name, the endpoint neither looks for its bucket nor creates it.
            settings.setFileName("none");
            settings.setBucketName("none");
            AWS2S3Endpoint started = new AWS2S3Endpoint("aws2-s3://none", component, settings);
            try {
                started.start();
            } catch (RuntimeException e) {
                throw new ConfigurationException(
                        "cannot make an S3 client from camel.component.aws2-s3.*: " + Failures.describe(e), e);
            }
            endpoint = started;
        }
        return endpoint.getS3Client();
    }

    /** The same rule as for a stock {@code aws2-s3:} endpoint, so that no credentials are searched for unasked. */
    private static void requireCredentials(AWS2S3Configuration settings) {
        boolean hasKeys = settings.getAccessKey() != null && settings.getSecretKey() != null;
        if (!hasKeys
                && settings.getAmazonS3Client() == null
                && !settings.isUseDefaultCredentialsProvider()
                && !settings.isUseProfileCredentialsProvider()) {
            throw new ConfigurationException("S3 needs credentials: set camel.component.aws2-s3.access-key and"
                    + " secret-key, or camel.component.aws2-s3.use-default-credentials-provider=true for those of the"
                    + " environment or the machine's role");
        }
    }

    synchronized void close() {
        if (endpoint != null) {
            endpoint.stop();
            endpoint = null;
        }
    }
}
