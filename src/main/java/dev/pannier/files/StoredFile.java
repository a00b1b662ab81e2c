package dev.pannier.files;

import java.time.Instant;

/**
 * A file as a listing found it.
 *
 * @param version differs whenever the content may differ
 * @param changedAt when it was last written to, for a store that shows files before they are complete
 */
record StoredFile(String location, long size, String version, Instant changedAt) {}
