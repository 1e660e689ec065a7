package wekapet.fast.smo;

import java.util.Arrays;

/**
 * SMO's support vectors that are off their bounds, with their errors and their dot products with
 * each other. They fill the first slots of plain arrays, so a step is one pass over memory.
 */
final class FreeVectors {
  private static final long MOST_PRODUCTS = 32 << 20;
  private static final long PRODUCTS_WORTH_A_COLLECTION = MOST_PRODUCTS / 8;
  private static final int NONE = -1;

  private final SparseRows rows;
  private final SparseRows.Block block;
  private final int[] rowOf;
  private final int[] slotOf;
  private final int[] pointAt;
  private final long[] arrival;
  private final double[] errors;
  /** By point: its products with the vector in each slot, as of change number {@code seen}. */
  private final double[][] products;

  private final long[] seen;
  /** A ring of the slots that last got another vector. */
  private final int[] changedSlots;

  private final double[][] spare;
  private long changes;
  private long productsHeld;
  private int size;

  /** The points with the least and the greatest error as of {@link #findExtremes}, or -1. */
  int least;

  int greatest;

  FreeVectors(SparseRows rows, int[] rowOf) {
    this.rows = rows;
    this.rowOf = rowOf;
    block = rows.new Block();
    slotOf = new int[rowOf.length];
    Arrays.fill(slotOf, NONE);
    pointAt = new int[rowOf.length];
    arrival = new long[rowOf.length];
    errors = new double[rowOf.length];
    products = new double[rowOf.length][];
    seen = new long[rowOf.length];
    changedSlots = new int[Integer.highestOneBit(rowOf.length) * 2];
    spare = new double[2][rowOf.length];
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

  /**
   * Ends the use of this object. Many products have outlived the young generation by now, and Java
   * would sooner grow the heap by as much for every fold than collect them.
   */
  void release() {
    if (productsHeld > PRODUCTS_WORTH_A_COLLECTION) {
      Arrays.fill(products, null);
      System.gc();
    }
  }

  private double[] productsOf(int point, int spareIndex) {
    double[] own = products[point];
    if (own != null && own.length >= size && (changes - seen[point]) * block.advantage() < size) {
      for (long change = seen[point]; change < changes; change++) {
        int slot = changedSlots[(int) change & (changedSlots.length - 1)];
        if (slot < size) {
          own[slot] = rows.dot(rowOf[point], rowOf[pointAt[slot]]);
        }
      }
    } else {
      if (own == null || own.length < size) {
        forget(point);
        boolean keep = contains(point) && productsHeld < MOST_PRODUCTS;
        products[point] = keep ? new double[size + size / 4 + 8] : null;
        own = keep ? products[point] : spare[spareIndex];
        productsHeld += keep ? own.length : 0;
      }
      block.multiply(rowOf[point], 0, size, own);
    }
    seen[point] = changes;
    return own;
  }

  private void forget(int point) {
    productsHeld -= products[point] == null ? 0 : products[point].length;
    products[point] = null;
  }

  private void add(int point) {
    arrival[size] = changes;
    put(point, size++);
  }

  private void remove(int point) {
    int slot = slotOf[point];
    size--;
    arrival[slot] = arrival[size];
    errors[slot] = errors[size];
    put(pointAt[size], slot);
    slotOf[point] = NONE;
    if (productsHeld > MOST_PRODUCTS / 2) {
      forget(point);
    }
  }

  private void put(int point, int slot) {
    slotOf[point] = slot;
    pointAt[slot] = point;
    block.put(slot, rowOf[point]);
    changedSlots[(int) changes++ & (changedSlots.length - 1)] = slot;
  }
}
