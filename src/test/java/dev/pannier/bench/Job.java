package dev.pannier.bench;

import java.util.List;
import java.util.concurrent.Callable;

/** One piece of work. Asking for its contenders, of which Pannier is the first, makes its data and starts its servers. */
record Job(String name, Callable<List<Contender>> contenders) {}
