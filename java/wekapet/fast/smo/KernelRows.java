package wekapet.fast.smo;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import wekapet.bridge.Gateway;

/**
 * The kernel's values for one pair of classes. A point gets a slot when it first becomes a support
 * vector, and every point has a row of its values with the slots. Rows are kept while the heap has
 * room for them, and are otherwise worked out for each use.
 */
final class KernelRows {
  static final int NO_SLOT = -1;

  /** All the folds that are being fitted share this. */
  private static final AtomicLong BYTES_LEFT = new AtomicLong(Runtime.getRuntime().maxMemory() / 4);

  private static final long BYTES_WORTH_A_COLLECTION = 128 << 20;

  static final class Row {
    double[] values = {};
    /** See {@link KernelFunction#reversal}. It stays empty for a symmetric kernel. */
    private int[] reversals = {};
    /** Where the cache's answers are final: the values with those answers put in. */
    private double[] answers = {};
    /** The slots whose order matters, and whose answer has not yet been put in. */
    private int[] waiting = {};

    private int waitingCount;
    private int point;
    private int filled;

    /** Takes in the values that have just been worked out, which end before this slot. */
    void awaitAnswers(int end) {
      System.arraycopy(values, filled, answers, filled, end - filled);
      for (int slot = filled; slot < end; slot++) {
        waiting[waitingCount] = slot;
        waitingCount += reversals[slot] == 0 ? 0 : 1;
      }
    }
  }

  final int[] slotOf;
  final int[] pointAt;

  private final SparseRows rows;
  private final KernelFunction function;
  private final int[] rowOf;
  private final SparseRows.Block block;
  private final double[] squareAt;
  /** Null if the order of two rows makes no difference. */
  private final CacheReplay cache;

  private final boolean keepsAnswers;
  private final Row[] kept;
  private final Row[] spare = {new Row(), new Row()};
  private long bytesHeld;
  private int slots;

  KernelRows(SparseRows rows, KernelFunction function, int[] rowOf) {
    this.rows = rows;
    this.function = function;
    this.rowOf = rowOf;
    block = rows.new Block();
    slotOf = new int[rowOf.length];
    Arrays.fill(slotOf, NO_SLOT);
    pointAt = new int[rowOf.length];
    squareAt = new double[rowOf.length];
    boolean orderIsIrrelevant = function.isSymmetric || function.cacheSize == -1;
    cache = orderIsIrrelevant ? null : new CacheReplay(function.cacheSize, rowOf.length);
    keepsAnswers = cache != null && !cache.mayEvict;
    kept = new Row[rowOf.length];
    Arrays.setAll(kept, point -> new Row());
  }

  /** The point's slot, which is made if it has none. */
  int enter(int point) {
    if (slotOf[point] == NO_SLOT) {
      slotOf[point] = slots;
      pointAt[slots] = point;
      squareAt[slots] = rows.square(rowOf[point]);
      block.put(slots++, rowOf[point]);
    }
    return slotOf[point];
  }

  /** A row that is not kept lasts until the next call with the same {@code spareIndex}, 0 or 1. */
  Row row(int point, int spareIndex) {
    Row row = kept[point];
    if (row.filled == slots) {
      return row;
    }
    Gateway.stopIfAbandoned();
    if (row.values.length < slots && !grow(row)) {
      row = spare[spareIndex];
      resize(row, rowOf.length);
      row.filled = row.point == point ? row.filled : 0;
      row.waitingCount = row.point == point ? row.waitingCount : 0;
    }
    row.point = point;
    block.multiply(rowOf[point], row.filled, slots, row.values);
    double square = rows.square(rowOf[point]);
    for (int slot = row.filled; slot < slots; slot++) {
      double product = row.values[slot];
      row.values[slot] = function.of(square, product, squareAt[slot]);
      if (cache != null) {
        row.reversals[slot] = function.reversal(row.values[slot], square, product, squareAt[slot]);
      }
    }
    if (keepsAnswers) {
      row.awaitAnswers(slots);
    }
    row.filled = slots;
    return row;
  }

  /** Whether the cache, once asked for two points, always gives the same value for them. */
  boolean answersAreFinal() {
    return cache == null || keepsAnswers;
  }

  /** {@link #throughCache} for all the slots that are asked for, where answers are final. */
  double[] finalAnswers(Row row, boolean[] isAskedFor) {
    int stillWaiting = 0;
    for (int at = 0; at < row.waitingCount; at++) {
      int slot = row.waiting[at];
      if (isAskedFor[slot]) {
        row.answers[slot] = throughCache(row, slot);
      } else {
        row.waiting[stillWaiting++] = slot;
      }
    }
    row.waitingCount = stillWaiting;
    return keepsAnswers ? row.answers : row.values;
  }

  /** The value that CachedKernel.eval would now give for the row's point and the slot's. */
  double throughCache(Row row, int slot) {
    double value = row.values[slot];
    if (cache == null || !cache.mayEvict && row.reversals[slot] == 0) {
      return value;
    }
    int step = row.reversals[slot] & -cache.holdsReversed(row.point, pointAt[slot]);
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) + step);
  }

  /** The same for any two points, without making a row. */
  double single(int one, int other) {
    boolean reversed = cache != null && cache.holdsReversed(one, other) == 1;
    int first = rowOf[reversed ? other : one];
    int second = rowOf[reversed ? one : other];
    double product = one == other ? rows.square(first) : rows.dot(first, second);
    return function.of(rows.square(first), product, rows.square(second));
  }

  /** As {@link FreeVectors#release}. */
  void release() {
    Arrays.fill(kept, null);
    BYTES_LEFT.addAndGet(bytesHeld);
    if (bytesHeld > BYTES_WORTH_A_COLLECTION) {
      System.gc();
    }
  }

  private boolean grow(Row row) {
    int capacity = Math.min(rowOf.length, slots + slots / 4 + 16);
    int bytesPerSlot = cache == null ? 8 : keepsAnswers ? 24 : 12;
    long bytes = (long) (capacity - row.values.length) * bytesPerSlot;
    if (BYTES_LEFT.get() < bytes) {
      return false;
    }
    BYTES_LEFT.addAndGet(-bytes);
    bytesHeld += bytes;
    resize(row, capacity);
    return true;
  }

  private void resize(Row row, int capacity) {
    if (row.values.length < capacity) {
      row.values = Arrays.copyOf(row.values, capacity);
      row.reversals = cache == null ? row.reversals : Arrays.copyOf(row.reversals, capacity);
      if (keepsAnswers) {
        row.answers = Arrays.copyOf(row.answers, capacity);
        row.waiting = Arrays.copyOf(row.waiting, capacity);
      }
    }
  }
}
