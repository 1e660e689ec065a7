package wekapet.fast.smo;

import java.util.Arrays;
import wekapet.fast.rows.Unsuitable;

/**
 * The products of CachedKernel.dotProd on SMO's training rows. Each sum runs through the columns in
 * order, as Weka's does. Rows of zeros and ones are packed, and multiplied by counting bits.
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
      binary &= rows[row].isBinary();
      squares[row] = rows[row].square();
      if (!(squares[row] < 1e200)) {
        throw new Unsuitable();
      }
    }
    if (binary && (long) words * rows.length <= stored) {
      bits = new long[Math.multiplyExact(rows.length, words)];
      for (int row = 0; row < rows.length; row++) {
        pack(rows[row], bits, row * words);
      }
    } else if ((long) width * rows.length <= MOST_CELLS_PER_VALUE_TO_WRITE_OUT * stored) {
      dense = new double[rows.length][];
      for (int row = 0; row < rows.length; row++) {
        dense[row] = new double[width];
        addTo(dense[row], row, 1);
      }
    }
  }

  private static void pack(NumericInputs.Row row, long[] into, int first) {
    for (int column : row.columns) {
      into[first + column / Long.SIZE] |= 1L << column;
    }
  }

  boolean areBits() {
    return bits != null;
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
    private int[] shared = new int[0];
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

    /** Writes a training row's product with each slot of a range at that slot's index. */
    void multiply(int row, int from, int to, double[] into) {
      if (bits != null) {
        countShared(bits, row * words, from, to, into);
      } else {
        multiply(rows[row], from, to, into);
      }
    }

    /** The same for any row. */
    void multiply(NumericInputs.Row row, int from, int to, double[] into) {
      if (dense != null) {
        Arrays.fill(into, from, to, 0);
        int done = 0;
        for (; done + 4 <= row.columns.length; done += 4) {
          addFourColumns(row, done, from, to, into);
        }
        for (; done < row.columns.length; done++) {
          addColumn(columnsBySlot[row.columns[done]], row.values[done], from, to, into);
        }
      } else if (bits != null && row.isBinary()) {
        long[] packed = new long[words];
        pack(row, packed, 0);
        countShared(packed, 0, from, to, into);
      } else {
        for (int i = 0; i < row.columns.length; i++) {
          scattered[row.columns[i]] = row.values[i];
        }
        for (int slot = from; slot < to; slot++) {
          into[slot] = rows[rowAt[slot]].dot(scattered);
        }
        for (int column : row.columns) {
          scattered[column] = 0;
        }
      }
    }

    private void addColumn(double[] column, double value, int from, int to, double[] sums) {
      for (int slot = from; slot < to; slot++) {
        sums[slot] += value * column[slot];
      }
    }

    private void addFourColumns(NumericInputs.Row row, int first, int from, int to, double[] sums) {
      double[] a = columnsBySlot[row.columns[first]];
      double[] b = columnsBySlot[row.columns[first + 1]];
      double[] c = columnsBySlot[row.columns[first + 2]];
      double[] d = columnsBySlot[row.columns[first + 3]];
      double atA = row.values[first];
      double atB = row.values[first + 1];
      double atC = row.values[first + 2];
      double atD = row.values[first + 3];
      for (int slot = from; slot < to; slot++) {
        sums[slot] = sums[slot] + atA * a[slot] + atB * b[slot] + atC * c[slot] + atD * d[slot];
      }
    }

    private void countShared(long[] packed, int first, int from, int to, double[] into) {
      int[] sums = shared;
      Arrays.fill(sums, from, to, 0);
      for (int word = 0; word < words; word++) {
        long own = packed[first + word];
        long[] others = wordsBySlot[word];
        for (int slot = from; slot < to; slot++) {
          sums[slot] += Long.bitCount(own & others[slot]);
        }
      }
      for (int slot = from; slot < to; slot++) {
        into[slot] = sums[slot];
      }
    }
  }
}
