package dev.pannier.rows;

import java.io.IOException;

/** A part of the input that can be read on its own, such as one file or one partition. */
@FunctionalInterface
public interface Split {
    BatchReader open() throws IOException;
}
