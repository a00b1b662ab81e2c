package dev.pannier.files;

/** What a sink does where a file with other content is already there. */
public enum IfExists {
    FAIL,
    REPLACE
}
