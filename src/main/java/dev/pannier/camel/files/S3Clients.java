package dev.pannier.camel.files;

import dev.pannier.files.S3Store;
import dev.pannier.files.Store;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.component.aws2.s3.AWS2S3Component;
import org.apache.camel.component.aws2.s3.AWS2S3Configuration;
import org.apache.camel.component.aws2.s3.AWS2S3Endpoint;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.S3Client;

/** The S3 client that {@code files:} endpoints share, built by a camel-aws2-s3 component from its own settings. */
final class S3Clients {
    private static final Logger LOG = LoggerFactory.getLogger(S3Clients.class);

    private final AWS2S3Component component;
    private final Thread warming =
            Thread.ofPlatform().daemon().name("pannier-s3-warm-up").unstarted(this::warmUp);
    private @Nullable AWS2S3Endpoint endpoint;

    S3Clients(CamelContext context, String name) {
        if (!(context.getComponent(name) instanceof AWS2S3Component named)) {
            throw new ConfigurationException("s3Component=" + name + " names no bean that is an AWS2S3Component");
        }
        component = named;
        warming.start();
    }

    Store store(Duration timeout) {
        return new S3Store(this::client, storage(component.getConfiguration()), timeout);
    }

    /** Settings that a stock endpoint puts on each object, and that must not be dropped in silence. */
    private static Map<String, String> storage(AWS2S3Configuration settings) {
        if (settings.isUseCustomerKey()) {
            throw new ConfigurationException("files: cannot encrypt with camel.component.aws2-s3.use-customer-key;"
                    + " use use-aws-kms, or the bucket's default encryption");
        }
        Map<String, String> headers = new HashMap<>();
        if (settings.isUseAwsKMS() || settings.isUseSSES3()) {
            headers.put("x-amz-server-side-encryption", settings.isUseAwsKMS() ? "aws:kms" : "AES256");
        }
        if (settings.isUseAwsKMS() && settings.getAwsKMSKeyId() != null) {
            headers.put("x-amz-server-side-encryption-aws-kms-key-id", settings.getAwsKMSKeyId());
        }
        if (settings.getStorageClass() != null) {
            headers.put("x-amz-storage-class", settings.getStorageClass());
        }
        return headers;
    }

    /** Runs while the routes start. Without a stated region, building the client would search the network for one. */
    private void warmUp() {
        try {
            if (component.getConfiguration().getRegion() != null) {
                client();
            }
        } catch (RuntimeException e) {
            LOG.debug("the S3 client is not ready yet; the first request will say why", e);
        }
    }

    /** Starting an endpoint is the way to a client that every version of the component has. */
    private synchronized S3Client client() {
        if (endpoint == null) {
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

    void close() throws InterruptedException {
        warming.join();
        synchronized (this) {
            if (endpoint != null) {
                endpoint.stop();
                endpoint = null;
            }
        }
    }
}
