package dev.pannier.cli;

import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/**
 * The AWS SDK's usual HTTP client, for a store that speaks plain HTTP: it reads the trusted certificates only if a
 * connection needs them, since that is a noticeable part of a short run. It is public because the SDK makes it by name.
 */
public final class LazyTlsHttpService implements SdkHttpService {
    @Override
    public SdkHttpClient.Builder<?> createHttpClientBuilder() {
        return Apache5HttpClient.builder()
                .tlsSocketStrategy(
                        (socket, host, port, attachment, context) -> DefaultClientTlsStrategy.createSystemDefault()
                                .upgrade(socket, host, port, attachment, context));
    }
}
