package dev.pannier.run;

/**
 * A slot's position, and the commit that put it there.
 *
 * @param sequence counts the slot's commits from 1
 */
public record Mark(long sequence, String attemptId, String position) {}
