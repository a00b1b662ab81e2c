package dev.pannier.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A real S3 server on loopback. */
public final class S3Server implements AutoCloseable {
    public static final String ACCESS_KEY = "pannier-test";
    public static final String SECRET_KEY = "pannier-test-secret";
    public static final String REGION = "us-east-1";

    private static final AtomicInteger BUCKETS = new AtomicInteger();
    private static S3Server shared;

    private final URI endpoint;
    private final AutoCloseable server;
    private final S3Client client;

    /** A server on loopback that the caller has started with this class's credentials. */
    public S3Server(URI endpoint, AutoCloseable server) {
        this.endpoint = endpoint;
        this.server = server;
        client = clientOf(endpoint);
    }

    private static S3Server start(BlobStore store) {
        S3Proxy proxy = S3Proxy.builder()
                .blobStore(store)
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, ACCESS_KEY, SECRET_KEY)
                .ignoreUnknownHeaders(true)
                .build();
        try {
            proxy.start();
        } catch (Exception e) {
            throw new IllegalStateException("the S3 server did not start", e);
        }
        return new S3Server(URI.create("http://127.0.0.1:" + proxy.getPort()), proxy::stop);
    }

    /** The JVM's one server, which keeps its objects in memory. */
    public static synchronized S3Server shared() {
        if (shared == null) {
            shared = start(new TransientNio2BlobStore());
        }
        return shared;
    }

    /** A server of the caller's own for large objects, which it keeps in this folder. */
    public static S3Server onDisk(Path folder) throws IOException {
        return start(new FilesystemNio2BlobStore(
                Files.createDirectories(folder).toRealPath().toString()));
    }

    /** A client with the server's credentials, for the server itself or for something on loopback in front of it. */
    public static S3Client clientOf(URI endpoint) {
        return S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.of(REGION))
                .httpClientBuilder(Apache5HttpClient.builder())
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .build();
    }

    public URI endpoint() {
        return endpoint;
    }

    public S3Client client() {
        return client;
    }

    /** The properties that point camel-aws2-s3, and so {@code files:}, at this server. */
    public Map<String, String> properties() {
        String prefix = "camel.component.aws2-s3.";
        return Map.of(
                prefix + "access-key",
                ACCESS_KEY,
                prefix + "secret-key",
                SECRET_KEY,
                prefix + "region",
                REGION,
                prefix + "override-endpoint",
                "true",
                prefix + "uri-endpoint-override",
                endpoint().toString(),
                prefix + "force-path-style",
                "true");
    }

    /** Creates an empty bucket and returns its name. */
    public String newBucket() {
        String bucket = "bucket-" + BUCKETS.incrementAndGet();
        client.createBucket(create -> create.bucket(bucket));
        return bucket;
    }

    public void put(String bucket, String key, byte[] content) {
        client.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromBytes(content));
    }

    public byte[] bytes(String bucket, String key) {
        return client.getObjectAsBytes(get -> get.bucket(bucket).key(key)).asByteArray();
    }

    public String text(String bucket, String key) {
        return new String(bytes(bucket, key), StandardCharsets.UTF_8);
    }

    /** The keys of the bucket's objects, in order. */
    public List<String> keys(String bucket) {
        return client.listObjectsV2Paginator(list -> list.bucket(bucket)).contents().stream()
                .map(S3Object::key)
                .filter(key -> !key.endsWith("/"))
                .sorted()
                .toList();
    }

    /** The multipart uploads that are neither completed nor aborted. */
    public List<MultipartUpload> openUploads(String bucket) {
        return client.listMultipartUploads(list -> list.bucket(bucket)).uploads();
    }

    @Override
    public void close() {
        client.close();
        try {
            server.close();
        } catch (Exception e) {
            throw new IllegalStateException("the S3 server did not stop", e);
        }
    }
}
