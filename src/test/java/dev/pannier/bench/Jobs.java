package dev.pannier.bench;

import java.util.List;

/** A family of benchmark jobs. Listing them starts nothing. */
interface Jobs {
    List<Job> jobs(Bench bench);
}
