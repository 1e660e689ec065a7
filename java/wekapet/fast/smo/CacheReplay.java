package wekapet.fast.smo;

import wekapet.fast.rows.Unsuitable;

/**
 * Follows which values Weka's CachedKernel holds, without the values themselves.
 *
 * <p>RBFKernel can round (a, b) otherwise than (b, a), yet the cache files both under one key. So
 * Weka's answer is that of whichever order was asked for when the key last entered the cache.
 */
final class CacheReplay {
  private static final int WAYS = 4;
  private static final int WAY_BITS = 16;
  private static final long WAY = (1 << WAY_BITS) - 1;
  private static final long EACH_WAY = 0x0001000100010001L;

  /** If not, keys have no effect on each other, and those that round alike may be left out. */
  final boolean mayEvict;

  private final int size;
  private final double inverseSize;
  private final int points;
  /**
   * The four entries of each of the cache's buckets, with the front one lowest. An entry has the
   * part of its key that the bucket does not tell, plus one, and then a bit for the order.
   */
  private final long[] buckets;

  /** A size of zero stands for Weka's full matrix. */
  CacheReplay(int size, int points) {
    long keys = (long) points * points;
    if (size > 0 && keys / size + 1 > WAY / 2) {
      throw new Unsuitable();
    }
    this.size = size;
    this.points = points;
    inverseSize = 1.0 / size;
    mayEvict = size > 0 && keys > (long) WAYS * size;
    buckets = new long[(int) Math.min(size, keys)];
  }

  /** Looks two points up: 1 if the cache answers with the value for (other, one), and else 0. */
  int holdsReversed(int one, int other) {
    int order = one - other >>> 31;
    if (size == 0) {
      return order;
    }
    int gap = one - other & -order;
    long key = one - gap + (long) (other + gap) * points;
    long turn = (long) ((key + 0.5) * inverseSize);
    int at = (int) (key - turn * size);
    long bucket = buckets[at];
    long entry = turn + 1 << 1 | order;
    // Hits and misses come at random, so all four ways are compared at once and nothing branches.
    long differences = (bucket ^ entry * EACH_WAY) & ~EACH_WAY;
    long matches = differences - EACH_WAY & ~differences & EACH_WAY << WAY_BITS - 1;
    long isHit = (matches | -matches) >> 63;
    int shift = Long.numberOfTrailingZeros(matches) - (WAY_BITS - 1);
    long found = bucket >>> shift;
    // A hit changes places with the front entry. A miss pushes the last one out.
    long exchange = (found ^ bucket) & WAY;
    long afterHit = bucket ^ exchange ^ exchange << shift;
    buckets[at] = afterHit & isHit | (bucket << WAY_BITS | entry) & ~isHit;
    return (int) ((found ^ order) & isHit & 1);
  }
}
