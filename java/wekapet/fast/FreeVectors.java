package wekapet.fast;

import java.util.Arrays;

/**
 * SMO's support vectors that are off their bounds, with their errors and their dot products with
 * each other. They fill the first slots of plain arrays, so a step is one pass over memory.
 */
final class FreeVectors {
  // The products of this many vectors take 512 MB.
  private static final int MOST_VECTORS = 8192;
  private static final int NONE = -1;

  private final SparseRows rows;
  private final int[] rowOf;
  private final int[] slotOf;
  private final int[] pointAt;
  private final long[] arrival;
  private final double[] errors;
  private double[][] products = new double[0][];
  private final double[][] spare = new double[2][0];
  private long arrivals;
  private int size;

  /** The points with the least and the greatest error as of {@link #findExtremes}, or -1. */
  int least;

  int greatest;

  FreeVectors(SparseRows rows, int[] rowOf) {
    this.rows = rows;
    this.rowOf = rowOf;
    slotOf = new int[rowOf.length];
    Arrays.fill(slotOf, NONE);
    pointAt = new int[rowOf.length];
    arrival = new long[rowOf.length];
    errors = new double[rowOf.length];
  }

  boolean contains(int point) {
    return slotOf[point] != NONE;
  }

  double error(int point) {
    return errors[slotOf[point]];
  }

  /** Adds the effect of a step on two points to every error. */
  void shiftErrors(int one, double oneStep, int other, double otherStep) {
    double[] first = productsOf(one, 0);
    double[] second = productsOf(other, 1);
    double[] shifted = errors;
    for (int slot = 0, end = size; slot < end; slot++) {
      shifted[slot] += oneStep * first[slot] + otherStep * second[slot];
    }
  }

  /** Enters, keeps or removes a point. */
  void place(int point, boolean free, double error) {
    if (free) {
      if (!contains(point)) {
        add(point);
      }
      errors[slotOf[point]] = error;
    } else if (contains(point)) {
      remove(point);
    }
  }

  /** Weka scans a list that has the newest member first, so a tie goes to the latest arrival. */
  void findExtremes() {
    int low = 0;
    int high = 0;
    double lowest = errors[0];
    double highest = errors[0];
    for (int slot = 1, end = size; slot < end; slot++) {
      double error = errors[slot];
      if (error <= lowest && (error < lowest || arrival[slot] > arrival[low])) {
        lowest = error;
        low = slot;
      }
      if (error >= highest && (error > highest || arrival[slot] > arrival[high])) {
        highest = error;
        high = slot;
      }
    }
    least = size == 0 ? NONE : pointAt[low];
    greatest = size == 0 ? NONE : pointAt[high];
  }

  private double[] productsOf(int point, int spareIndex) {
    return contains(point) ? products[slotOf[point]] : multiply(point, spare[spareIndex]);
  }

  private double[] multiply(int point, double[] into) {
    for (int slot = 0; slot < size; slot++) {
      into[slot] = rows.dot(rowOf[point], rowOf[pointAt[slot]]);
    }
    return into;
  }

  private void add(int point) {
    if (size == products.length) {
      grow();
    }
    int slot = size++;
    slotOf[point] = slot;
    pointAt[slot] = point;
    arrival[slot] = arrivals++;
    double[] own = multiply(point, products[slot]);
    for (int other = 0; other < slot; other++) {
      products[other][slot] = own[other];
    }
  }

  private void remove(int point) {
    int slot = slotOf[point];
    int last = --size;
    double[] freed = products[slot];
    products[slot] = products[last];
    products[last] = freed;
    for (int other = 0; other < last; other++) {
      products[other][slot] = products[other][last];
    }
    pointAt[slot] = pointAt[last];
    arrival[slot] = arrival[last];
    errors[slot] = errors[last];
    slotOf[pointAt[slot]] = slot;
    slotOf[point] = NONE;
  }

  private void grow() {
    if (size >= MOST_VECTORS) {
      throw new FastPaths.Unsuitable();
    }
    int capacity = Math.max(16, size + size / 2);
    products = Arrays.copyOf(products, capacity);
    for (int slot = 0; slot < capacity; slot++) {
      products[slot] = slot < size ? Arrays.copyOf(products[slot], capacity) : new double[capacity];
    }
    Arrays.setAll(spare, i -> new double[capacity]);
  }
}
