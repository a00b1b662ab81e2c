package dev.pannier.camel.files;

import dev.pannier.camel.PannierComponent;
import dev.pannier.camel.PannierEndpoint;
import dev.pannier.files.DiskStore;
import dev.pannier.files.Locations;
import dev.pannier.files.Store;
import java.time.Duration;
import org.apache.camel.spi.annotations.Component;
import org.jspecify.annotations.Nullable;

/** The {@code files:} component. */
@Component("files")
public final class FilesComponent extends PannierComponent {
    private @Nullable S3Clients s3;

    @Override
    protected PannierEndpoint newEndpoint(String uri, String path) {
        return new FilesEndpoint(uri, this, path);
    }

    /** Nothing of the AWS SDK is loaded until a route names a bucket. */
    synchronized Store storeFor(String path, Duration timeout) {
        if (!Locations.isS3(path)) {
            return new DiskStore();
        }
        if (s3 == null) {
            s3 = new S3Clients(getCamelContext());
        }
        return s3.store(timeout);
    }

    @Override
    protected synchronized void doStop() throws Exception {
        if (s3 != null) {
            s3.close();
        }
        super.doStop();
    }
}
