package dev.pannier.files;

import dev.pannier.rows.ConfigurationException;
import java.io.File;

/** Takes apart a location, which is a path on disk or an {@code s3://} URL. A folder is empty or ends with a slash. */
public final class Locations {
    static final String S3 = "s3://";

    private Locations() {}

    /** Tells the stores apart without loading any class of the AWS SDK. */
    public static boolean isS3(String location) {
        return location.startsWith(S3);
    }

    /** Refuses a location that no store has, which would otherwise become an oddly named folder on disk. */
    static void check(String location) {
        if (location.isBlank()) {
            throw new ConfigurationException("files: needs a path, such as files:data/*.csv");
        } else if (isS3(location) && !location.matches("(?s)s3://[^/*]+(/.*)?")) {
            throw new ConfigurationException(location + " must name one bucket, as in s3://bucket/folder/name.csv");
        } else if (!isS3(location) && location.matches("(?is)([a-z][a-z0-9]+://|s3:).*")) {
            throw new ConfigurationException(location + " is neither a path on disk nor an s3://bucket/key URL");
        }
    }

    static String folder(String location) {
        return location.substring(0, location.lastIndexOf('/') + 1);
    }

    static String name(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /** The {@code s3://bucket/} that an object's location starts with, or nothing for a path on disk. */
    static String bucketUrl(String location) {
        return isS3(location) ? S3 + location.substring(S3.length()).split("/", 2)[0] + "/" : "";
    }

    static String asFolder(String location) {
        return location.isEmpty() || location.endsWith("/") ? location : location + "/";
    }

    /** The folder that a source's path is about, going by its spelling: a name with an extension is a file's. */
    static String likelyFolder(String path) {
        if (path.contains("*")) {
            return folder(path.substring(0, path.indexOf('*')));
        }
        return name(path).contains(".") ? folder(path) : asFolder(path);
    }

    /** One spelling for {@code ./in//a.csv} and {@code in/a.csv}. In S3 those are different keys. */
    static String tidy(String location) {
        return isS3(location)
                ? location
                : location.replace(File.separatorChar, '/').replaceAll("^(\\./+)+|(?<=[^/]/)(\\.?/)+", "");
    }
}
