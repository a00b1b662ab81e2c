/** Files as a source and a sink, on disk or in S3. */
@NullMarked
package dev.pannier.files;

import org.jspecify.annotations.NullMarked;
