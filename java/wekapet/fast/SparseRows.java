package wekapet.fast;

import java.util.Arrays;

/**
 * The products of PolyKernel on SMO's training rows. Each sum runs through the columns in order, as
 * Weka's does. Rows of zeros and ones are packed, and multiplied by counting bits.
 */
final class SparseRows {
  private static final int MOST_CELLS_PER_VALUE_TO_WRITE_OUT = 8;

  final int width;

  private final NumericInputs.Row[] rows;
  private final double[] squares;
  private final int words;
  /** At most one of these is kept: neither, for wide rows that are mostly zeros. */
  private long[] bits;

  private double[][] dense;
  /** Holds one row at a time, and is all zeros in between. */
  private final double[] scattered;

  SparseRows(NumericInputs inputs) {
    rows = inputs.trainingRows;
    width = inputs.width;
    words = (width + Long.SIZE - 1) / Long.SIZE;
    scattered = new double[width];
    squares = new double[rows.length];
    boolean binary = true;
    long stored = 0;
    for (int row = 0; row < rows.length; row++) {
      stored += rows[row].values.length;
      for (double value : rows[row].values) {
        binary &= value == 1;
        squares[row] += value * value;
      }
      if (!(squares[row] < 1e200)) {
        throw new FastPaths.Unsuitable();
      }
    }
    if (binary && (long) words * rows.length <= stored) {
      bits = new long[Math.multiplyExact(rows.length, words)];
      for (int row = 0; row < rows.length; row++) {
        for (int column : rows[row].columns) {
          bits[row * words + column / Long.SIZE] |= 1L << column;
        }
      }
    } else if ((long) width * rows.length <= MOST_CELLS_PER_VALUE_TO_WRITE_OUT * stored) {
      dense = new double[rows.length][];
      for (int row = 0; row < rows.length; row++) {
        dense[row] = new double[width];
        addTo(dense[row], row, 1);
      }
    }
  }

  double square(int row) {
    return squares[row];
  }

  double dot(int one, int other) {
    if (bits != null) {
      int shared = 0;
      for (int word = 0; word < words; word++) {
        shared += Long.bitCount(bits[one * words + word] & bits[other * words + word]);
      }
      return shared;
    }
    if (dense != null) {
      return rows[one].dot(dense[other]);
    }
    addTo(scattered, other, 1);
    double product = rows[one].dot(scattered);
    addTo(scattered, other, -1);
    return product;
  }

  double dot(int row, double[] vector) {
    return rows[row].dot(vector);
  }

  void addTo(double[] vector, int row, double factor) {
    int[] where = rows[row].columns;
    double[] what = rows[row].values;
    for (int i = 0; i < where.length; i++) {
      vector[where[i]] += factor * what[i];
    }
  }

  /** Some rows by slot, laid out so that one row is multiplied with all of them in a few passes. */
  final class Block {
    private int[] rowAt = new int[0];
    private int[] shared;
    private final long[][] wordsBySlot = new long[bits == null ? 0 : words][0];
    private final double[][] columnsBySlot = new double[dense == null ? 0 : width][0];

    void put(int slot, int row) {
      if (slot == rowAt.length) {
        int capacity = 2 * slot + 16;
        rowAt = Arrays.copyOf(rowAt, capacity);
        shared = new int[capacity];
        Arrays.setAll(wordsBySlot, word -> Arrays.copyOf(wordsBySlot[word], capacity));
        Arrays.setAll(columnsBySlot, column -> Arrays.copyOf(columnsBySlot[column], capacity));
      }
      rowAt[slot] = row;
      for (int word = 0; word < wordsBySlot.length; word++) {
        wordsBySlot[word][slot] = bits[row * words + word];
      }
      for (int column = 0; column < columnsBySlot.length; column++) {
        columnsBySlot[column][slot] = dense[row][column];
      }
    }

    /** Roughly how many products {@link #multiply} makes in the time of one alone. */
    int advantage() {
      return bits != null ? 8 : 3;
    }

    void multiply(int row, int size, double[] into) {
      if (size == 0) {
        return;
      }
      if (bits != null) {
        countShared(row, size, into);
      } else if (dense != null) {
        Arrays.fill(into, 0, size, 0);
        for (int i = 0; i < rows[row].columns.length; i++) {
          double[] column = columnsBySlot[rows[row].columns[i]];
          double value = rows[row].values[i];
          for (int slot = 0; slot < size; slot++) {
            into[slot] += value * column[slot];
          }
        }
      } else {
        addTo(scattered, row, 1);
        for (int slot = 0; slot < size; slot++) {
          into[slot] = rows[rowAt[slot]].dot(scattered);
        }
        addTo(scattered, row, -1);
      }
    }

    private void countShared(int row, int size, double[] into) {
      int[] sums = shared;
      Arrays.fill(sums, 0, size, 0);
      for (int word = 0; word < words; word++) {
        long own = bits[row * words + word];
        long[] others = wordsBySlot[word];
        for (int slot = 0; slot < size; slot++) {
          sums[slot] += Long.bitCount(own & others[slot]);
        }
      }
      for (int slot = 0; slot < size; slot++) {
        into[slot] = sums[slot];
      }
    }
  }
}
