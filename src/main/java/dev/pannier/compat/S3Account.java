package dev.pannier.compat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The way to one S3 service, as a camel-aws2-s3 component of the route file's own. */
public final class S3Account {
    private static final Pattern AMAZON =
            Pattern.compile("s3[.-](?:dualstack\\.)?([a-z]{2}(?:-[a-z]+)+-\\d)\\.amazonaws\\.com");

    private final Translation translation;
    private final String role;
    private final Map<String, String> settings = new LinkedHashMap<>();

    /** {@code role} tells this account from the file's others. */
    public S3Account(Translation translation, String role) {
        this.translation = translation;
        this.role = role;
    }

    /** An endpoint without a scheme is HTTPS. One that is not Amazon's gets the bucket in the path. */
    public void locate(Section section, String endpointKey, String regionKey) {
        Optional<String> region = section.text(regionKey).filter(text -> !text.isEmpty());
        Optional<String> endpoint = section.text(endpointKey)
                .filter(text -> !translation.holes().present(text).isEmpty()
                        || !translation.holes().in(text).isEmpty());
        if (endpoint.isPresent()) {
            String present = translation.holes().present(endpoint.get());
            if (!present.matches("(https?://)?[\\w.\\[\\]:-]*(/[^\\s<>]*)?")) {
                throw section.problem(
                        endpointKey, "is not an address such as s3.ap-northeast-2.amazonaws.com or http://host:9000");
            }
            boolean hasScheme = present.contains("://") || present.isEmpty();
            if (translation.holes().exactly(endpoint.get()).isPresent()) {
                translation.note(translation.holes().open(endpoint.get()) + " is taken to be written "
                        + (hasScheme ? "with" : "without") + " http:// or https://");
            }
            set("overrideEndpoint", "true");
            set("uriEndpointOverride", (hasScheme ? "" : "https://") + endpoint.get());
            set("forcePathStyle", String.valueOf(!present.contains(".amazonaws.com")));
            Matcher amazon = AMAZON.matcher(present);
            region = amazon.find() && translation.holes().in(endpoint.get()).isEmpty()
                    ? Optional.of(amazon.group(1))
                    : region;
        }
        if (region.isPresent() || endpoint.isPresent()) {
            set("region", region.orElse("us-east-1"));
        }
    }

    public boolean isLocated() {
        return settings.containsKey("region");
    }

    public void keys(String accessKey, String secretKey) {
        secret("accessKey", accessKey);
        secret("secretKey", secretKey);
    }

    /** For a config without keys: those that the AWS SDK finds, unless it leaves everything to the shared settings. */
    public void shared() {
        if (isLocated()) {
            set("useDefaultCredentialsProvider", "true");
        }
    }

    public void secret(String setting, String value) {
        set(setting, translation.secret(role + "." + setting, value));
    }

    public void set(String setting, String value) {
        settings.put("configuration." + setting, value);
    }

    /** With no settings of its own, an endpoint uses {@code camel.component.aws2-s3.*}. */
    public void attach(Address files) {
        if (!settings.isEmpty()) {
            settings.putIfAbsent("configuration.region", "us-east-1");
            String name = translation.name() + "-" + role + "-s3";
            translation.bean(name, "org.apache.camel.component.aws2.s3.AWS2S3Component", settings);
            files.with("s3Component", name);
        }
    }
}
