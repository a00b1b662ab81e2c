package dev.pannier.camel.files;

import dev.pannier.camel.PannierComponent;
import dev.pannier.camel.PannierEndpoint;
import dev.pannier.files.DiskStore;
import dev.pannier.files.Locations;
import dev.pannier.files.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.spi.annotations.Component;

/** The {@code files:} component. */
@Component("files")
public final class FilesComponent extends PannierComponent {
    private final Map<String, S3Clients> s3 = new HashMap<>();

    @Override
    protected PannierEndpoint newEndpoint(String uri, String path) {
        return new FilesEndpoint(uri, this, path);
    }

    /** Nothing of the AWS SDK is loaded until a route names a bucket. */
    synchronized Store storeFor(String path, String s3Component, Duration timeout) {
        if (!Locations.isS3(path)) {
            return new DiskStore();
        }
        return s3.computeIfAbsent(s3Component, name -> new S3Clients(getCamelContext(), name))
                .store(timeout);
    }

    @Override
    protected synchronized void doStop() throws Exception {
        for (S3Clients clients : s3.values()) {
            clients.close();
        }
        super.doStop();
    }
}
