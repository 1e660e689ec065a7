package wekapet.fast.rows;

/**
 * Sorts with the swaps of Weka's Utils.quickSort, so that ties end up in Weka's order. Each entry
 * has its key in the high half, and whatever the caller likes in the low half.
 */
final class TieOrder {
  private static final long LOW_HALF = 0xFFFFFFFFL;

  private final long[] entries;
  private final int[] notBelow;
  private final int[] notAbove;

  private TieOrder(long[] entries) {
    this.entries = entries;
    notBelow = new int[entries.length];
    notAbove = new int[entries.length];
  }

  static long entry(int key, int payload) {
    return (long) key << Integer.SIZE | payload;
  }

  static void sort(long[] entries) {
    new TieOrder(entries).sort(0, entries.length - 1);
  }

  private void sort(int left, int right) {
    while (right - left > 2) {
      int centre = (left + right) / 2;
      order(left, centre);
      order(left, right);
      order(centre, right);
      swap(centre, right - 1);
      int pivot = partition(left, right - 1);
      swap(pivot, right - 1);
      sort(left, pivot - 1);
      left = pivot + 1;
    }
    if (right - left == 2) {
      order(left, left + 1);
      order(left, right);
      order(left + 1, right);
    } else if (right - left == 1) {
      order(left, right);
    }
  }

  /**
   * Weka's two scans swap the n-th stop from the left with the n-th from the right until they
   * meet. Listing the stops first is branchless, which avoids mispredictions.
   */
  private int partition(int left, int pivotAt) {
    long[] all = entries;
    int[] fromLeft = notBelow;
    int[] fromRight = notAbove;
    long belowPivot = (all[pivotAt] & ~LOW_HALF) - 1;
    long abovePivot = (all[pivotAt] | LOW_HALF) + 1;
    int lefts = 0;
    int rights = 1;
    fromRight[0] = left;
    for (int i = left + 1; i < pivotAt; i++) {
      fromLeft[lefts] = i;
      lefts += (int) (belowPivot - all[i] >>> 63);
      fromRight[rights] = i;
      rights += (int) (all[i] - abovePivot >>> 63);
    }
    fromLeft[lefts] = pivotAt;
    int lastSwapped = pivotAt;
    int stop = 0;
    while (fromLeft[stop] < fromRight[rights - 1 - stop]) {
      lastSwapped = fromRight[rights - 1 - stop];
      swap(fromLeft[stop++], lastSwapped);
    }
    return Math.min(fromLeft[stop], lastSwapped);
  }

  private void order(int low, int high) {
    long one = entries[low];
    long other = entries[high];
    long difference = (one ^ other) & ((other | LOW_HALF) - one >> 63);
    entries[low] = one ^ difference;
    entries[high] = other ^ difference;
  }

  private void swap(int one, int other) {
    long kept = entries[one];
    entries[one] = entries[other];
    entries[other] = kept;
  }
}
