package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.PathText;
import dev.pannier.compat.S3Account;
import dev.pannier.compat.Section;
import dev.pannier.format.Compression;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code file} and {@code s3} inputs and outputs. */
final class FilePlugins {
    private static final List<String> CODECS = List.of("gzip", "bzip2");
    private static final Pattern SEQUENCE = Pattern.compile("([^%]*)%(?:0([1-9]))?d([^%]*(?:%0?\\d?d[^%]*)?)");

    private FilePlugins() {}

    static Address input(Job job, Section in, boolean s3, boolean keepsLineBreaks) {
        Address source = s3 ? s3Input(job, in) : diskInput(job, in);
        Optional<String> last = in.text("last_path");
        source.withAny("after", last.map(path -> s3 ? bucket(in) + path : path));
        if (job.resumes && job.translation.isConversion() && (!s3 || in.flag("incremental", true))) {
            job.readNew(source);
        }
        codec(in, "decoders").ifPresent(decoder -> source.with("compression", decoder.choice("type", null, CODECS)));
        new Parsers(job, in.requiredSection("parser"), source).translate(keepsLineBreaks);
        return source;
    }

    /** A prefix that is a folder takes only what is in it, and otherwise also the folders that start with it. */
    private static Address diskInput(Job job, Section in) {
        String prefix = PathText.literal(in, "path_prefix", in.required("path_prefix"));
        boolean folder =
                !prefix.endsWith("/") && new File(job.translation.holes().present(prefix)).isDirectory();
        in.flag("follow_symlinks", false);
        return job.files(prefix + (folder ? "/**" : "**"));
    }

    private static Address s3Input(Job job, Section in) {
        String path = in.has("path")
                ? PathText.literal(in, "path", in.required("path"))
                : PathText.literal(
                                in, "path_prefix", in.text("path_prefix").orElseGet(() -> in.required("path_prefix")))
                        + "**";
        Address source = job.files(bucket(in) + path)
                .withUnless("match", in.text("path_match_pattern", ".*"), ".*")
                .withUnless("maxFiles", in.text("total_file_count_limit", "" + Integer.MAX_VALUE), Integer.MAX_VALUE);
        in.unsupported(
                "use_modified_time", "false", "A converted route with read=new takes every file that it has not seen");
        in.unsupported("last_modified_time", null, "Use last_path");
        in.unsupported("skip_glacier_objects", "false", "Leave such objects out with path_match_pattern");
        in.flag("incremental", true);
        in.tuning(
                "path_prefix",
                "min_task_size",
                "maximum_retries",
                "initial_retry_interval_millis",
                "maximum_retry_interval_millis");
        account(job, in, "in").attach(source);
        return source;
    }

    static Address output(Job job, Section out, boolean s3, boolean oneTask) {
        boolean ownNames = job.isIncremental() && job.translation.isConversion();
        String path = (s3 ? bucket(out) : "")
                + PathText.literal(
                        out, "path_prefix", out.text("path_prefix").orElseGet(() -> out.required("path_prefix")))
                + sequence(out, s3 ? ".%03d.%02d" : "%03d.%02d.", oneTask && !ownNames)
                + PathText.literal(out, "file_ext", out.text("file_ext").orElseGet(() -> out.required("file_ext")));

        if (ownNames) {
            job.translation.note("the route remembers its own position, and gives each run's files names of their own");
        }
        Address sink = job.files(path).with("ifExists", job.isIncremental() && !ownNames ? "overwrite" : "replace");
        Optional<Section> encoder = codec(out, "encoders");
        if (encoder.isPresent()) {
            sink.with("compression", encoder.get().choice("type", null, CODECS))
                    .withAny("compressionLevel", encoder.get().number("level").map(level -> Math.max(1, level)));
        } else if (Compression.of(path) != Compression.NONE) {
            sink.with("compression", "none");
        }
        Formatters.translate(job, out.requiredSection("formatter"), sink);
        if (s3) {
            out.unsupported("canned_acl", "Private", "Grant access with a bucket policy");
            out.tuning("tmp_path", "tmp_path_prefix");
            account(job, out, "out").attach(sink);
        }
        return sink;
    }

    /** The first number counts the input's files, and the second, for files within a task, is always zero. */
    private static String sequence(Section out, String usual, boolean oneTask) {
        String format = PathText.literal(
                out, "sequence_format", out.known("sequence_format").orElse(usual));
        Matcher numbers = SEQUENCE.matcher(format);
        if (!format.contains("%")) {
            return format;
        } else if (!numbers.matches()) {
            throw out.problem("sequence_format", "must have up to two numbers such as %03d");
        }
        int width = Integer.parseInt(Objects.requireNonNullElse(numbers.group(2), "1"));
        return numbers.group(1)
                + (oneTask ? "0".repeat(width) : "{part:" + width + "}")
                + String.format(Locale.ROOT, numbers.group(3), 0);
    }

    private static Optional<Section> codec(Section plugin, String key) {
        List<Section> codecs = plugin.sections(key);
        if (codecs.size() > 1) {
            throw plugin.problem(key, "has more than one entry, which is not supported");
        }
        return codecs.stream().findFirst();
    }

    private static String bucket(Section plugin) {
        return "s3://" + plugin.required("bucket") + "/";
    }

    private static S3Account account(Job job, Section plugin, String role) {
        S3Account account = new S3Account(job.translation, role);
        account.locate(plugin, "endpoint", "region");
        plugin.unsupported("profile_file", null, "Name the file in AWS_SHARED_CREDENTIALS_FILE");
        switch (plugin.choice(
                "auth_method",
                "basic",
                List.of("basic", "session", "env", "properties", "profile", "instance", "default"))) {
            case "basic" -> {
                if (account.isLocated() || plugin.has("access_key_id") || plugin.has("secret_access_key")) {
                    account.keys(plugin.required("access_key_id"), plugin.required("secret_access_key"));
                }
            }
            case "session" -> {
                account.keys(plugin.required("access_key_id"), plugin.required("secret_access_key"));
                account.secret("sessionToken", plugin.required("session_token"));
                account.set("useSessionCredentials", "true");
            }
            case "env" -> {
                account.set("accessKey", "{{env:AWS_ACCESS_KEY_ID}}");
                account.set("secretKey", "{{env:AWS_SECRET_ACCESS_KEY}}");
                if (System.getenv("AWS_SESSION_TOKEN") != null) {
                    account.set("sessionToken", "{{env:AWS_SESSION_TOKEN}}");
                    account.set("useSessionCredentials", "true");
                }
            }
            case "properties" -> {
                account.set("accessKey", "{{sys:aws.accessKeyId}}");
                account.set("secretKey", "{{sys:aws.secretKey}}");
            }
            case "profile" -> {
                account.set("useProfileCredentialsProvider", "true");
                account.set("profileCredentialsName", plugin.text("profile_name", "default"));
            }
            default -> account.set("useDefaultCredentialsProvider", "true");
        }
        proxy(plugin, account);
        return account;
    }

    private static void proxy(Section plugin, S3Account account) {
        Section proxy = plugin.section("http_proxy");
        proxy.unsupported("user", null, "The proxy must not ask for a login");
        Optional<String> host = proxy.text("host").or(() -> plugin.text("proxy_host"));
        if (host.isPresent()) {
            boolean https = proxy.flag("https", plugin.has("http_proxy"));
            account.set("proxyHost", host.get());
            account.set(
                    "proxyPort",
                    proxy.text("port").or(() -> plugin.text("proxy_port")).orElse(https ? "443" : "80"));
            account.set("proxyProtocol", https ? "HTTPS" : "HTTP");
        }
    }
}
