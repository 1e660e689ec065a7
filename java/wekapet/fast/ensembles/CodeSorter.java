package wekapet.fast.ensembles;

import java.util.Arrays;

/** Sorts entries by the code in their high half, with ties in any order. */
final class CodeSorter {
  private static final int MOST_TO_INSERT = 12;
  private static final int MOST_DIGIT_BITS = 11;

  private final int[] starts = new int[1 << MOST_DIGIT_BITS];
  private long[] spare = {};

  /**
   * The first {@code size} entries in order, in either the same array or this object's own. Their
   * codes run from {@code least} to {@code most}.
   */
  long[] sorted(long[] entries, int size, int least, int most) {
    if (size <= MOST_TO_INSERT) {
      insert(entries, size);
      return entries;
    }
    if (spare.length < size) {
      spare = new long[entries.length];
    }
    int bits = bitsOf(most - least);
    // A pass costs a step for each entry and a smaller one for each value of its digit.
    int widest = Math.min(bitsOf(size) + 1, MOST_DIGIT_BITS);
    int passes = (bits + widest - 1) / widest;
    int digitBits = (bits + passes - 1) / passes;
    long[] source = entries;
    long[] target = spare;
    for (int pass = 0; pass < passes; pass++) {
      deal(source, target, size, least, pass * digitBits, (1 << digitBits) - 1);
      long[] emptied = source;
      source = target;
      target = emptied;
    }
    return source;
  }

  private static int bitsOf(int number) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(number);
  }

  /** One pass of a radix sort. */
  private void deal(long[] source, long[] target, int size, int least, int shift, int mask) {
    int[] next = starts;
    Arrays.fill(next, 0, mask + 1, 0);
    for (int i = 0; i < size; i++) {
      next[(int) (source[i] >>> Integer.SIZE) - least >>> shift & mask]++;
    }
    for (int digit = 0, start = 0; digit <= mask; digit++) {
      int count = next[digit];
      next[digit] = start;
      start += count;
    }
    for (int i = 0; i < size; i++) {
      target[next[(int) (source[i] >>> Integer.SIZE) - least >>> shift & mask]++] = source[i];
    }
  }

  /** Carries each entry past all those before it, as a comparison would be guessed wrongly. */
  private static void insert(long[] entries, int size) {
    for (int end = 1; end < size; end++) {
      long carried = entries[end];
      for (int i = 0; i < end; i++) {
        long excess = entries[i] - carried;
        excess &= ~(excess >> 63);
        entries[i] -= excess;
        carried += excess;
      }
      entries[end] = carried;
    }
  }
}
