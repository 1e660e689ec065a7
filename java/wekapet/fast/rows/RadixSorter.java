package wekapet.fast.rows;

import java.util.Arrays;

/** A least-significant-digit radix sort of entries that hold a key above a payload. */
public final class RadixSorter {
  private static final int MOST_TO_INSERT = 12;
  private static final int MOST_DIGIT_BITS = 11;
  private static final int POSITION_BITS = 31;

  private final int[] starts = new int[1 << MOST_DIGIT_BITS];
  private long[] spare = {};

  /** The positions of unsigned keys in rising order, with ties in their own order. */
  public int[] argsort(int[] keys) {
    int varying = 0;
    for (int key : keys) {
      varying |= key ^ keys[0];
    }
    int constantBits = Integer.numberOfTrailingZeros(varying);
    long[] entries = new long[keys.length];
    for (int i = 0; i < keys.length; i++) {
      long key = Integer.toUnsignedLong(keys[i] & varying) >>> constantBits;
      entries[i] = key << POSITION_BITS | i;
    }
    long[] sorted = sorted(entries, keys.length, POSITION_BITS, 0, varying >>> constantBits);
    int[] order = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      order[i] = (int) sorted[i] & Integer.MAX_VALUE;
    }
    return order;
  }

  /**
   * The first {@code size} entries by rising key, in either the same array or this object's own. No
   * entry is negative. A key starts at bit {@code keyShift}, and is from {@code least} to
   * {@code most}.
   */
  public long[] sorted(long[] entries, int size, int keyShift, int least, int most) {
    if (least == most) {
      return entries;
    }
    if (size <= MOST_TO_INSERT) {
      insertionSort(entries, size);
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
      int shift = keyShift + pass * digitBits;
      sortByDigit(source, target, size, (long) least << keyShift, shift, (1 << digitBits) - 1);
      long[] emptied = source;
      source = target;
      target = emptied;
    }
    return source;
  }

  public static int bitsOf(int number) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(number);
  }

  /** A stable counting sort. */
  private void sortByDigit(
      long[] source, long[] target, int size, long least, int shift, int mask) {
    int[] next = starts;
    Arrays.fill(next, 0, mask + 1, 0);
    for (int i = 0; i < size; i++) {
      next[(int) (source[i] - least >>> shift) & mask]++;
    }
    for (int digit = 0, start = 0; digit <= mask; digit++) {
      int count = next[digit];
      next[digit] = start;
      start += count;
    }
    for (int i = 0; i < size; i++) {
      target[next[(int) (source[i] - least >>> shift) & mask]++] = source[i];
    }
  }

  /** Branchless, to avoid mispredictions. */
  private static void insertionSort(long[] entries, int size) {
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
