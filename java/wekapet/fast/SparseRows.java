package wekapet.fast;

import java.util.Arrays;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Numeric rows without their zeros. Adding a zero changes no sum, so every product here equals
 * Weka's dense one. Rows of zeros and ones are also packed, and multiplied by counting bits.
 */
final class SparseRows {
  final int width;

  private final int[][] columns;
  private final double[][] values;
  private final int words;
  private long[] bits;
  private double[][] dense;

  SparseRows(Instances data) {
    int size = data.numInstances();
    width = data.numAttributes() - 1;
    words = width / Long.SIZE + 1;
    columns = new int[size][];
    values = new double[size][];
    bits = new long[Math.multiplyExact(size, words)];
    int[] someColumns = new int[width];
    double[] someValues = new double[width];
    boolean binary = true;
    for (int row = 0; row < size; row++) {
      Instance instance = data.instance(row);
      int count = 0;
      for (int column = 0; column < width; column++) {
        double value = instance.value(column);
        if (value != 0) {
          if (!(Math.abs(value) < 1e100)) {
            throw new FastPaths.Unsuitable();
          }
          binary &= value == 1;
          bits[row * words + column / Long.SIZE] |= 1L << column;
          someColumns[count] = column;
          someValues[count++] = value;
        }
      }
      columns[row] = Arrays.copyOf(someColumns, count);
      values[row] = Arrays.copyOf(someValues, count);
    }
    if (!binary) {
      bits = null;
      dense = new double[size][];
      Arrays.setAll(dense, row -> data.instance(row).toDoubleArray());
    }
  }

  double dot(int one, int other) {
    if (bits == null) {
      return dot(one, dense[other]);
    }
    int shared = 0;
    for (int word = 0; word < words; word++) {
      shared += Long.bitCount(bits[one * words + word] & bits[other * words + word]);
    }
    return shared;
  }

  double dot(int row, double[] vector) {
    int[] where = columns[row];
    double[] what = values[row];
    double sum = 0;
    for (int i = 0; i < where.length; i++) {
      sum += vector[where[i]] * what[i];
    }
    return sum;
  }

  /** Some rows by slot, laid out so that one row is multiplied with all of them in a few passes. */
  final class Block {
    private final int[] rowAt;
    private final long[][] wordsBySlot;
    private final int[] shared;

    Block(int capacity) {
      rowAt = new int[capacity];
      wordsBySlot = new long[bits == null ? 0 : words][capacity];
      shared = new int[capacity];
    }

    void put(int slot, int row) {
      rowAt[slot] = row;
      for (int word = 0; word < wordsBySlot.length; word++) {
        wordsBySlot[word][slot] = bits[row * words + word];
      }
    }

    /** Roughly how many products {@link #multiply} makes in the time of one alone. */
    int advantage() {
      return bits == null ? 1 : 8;
    }

    void multiply(int row, int size, double[] into) {
      if (bits == null) {
        for (int slot = 0; slot < size; slot++) {
          into[slot] = dot(row, dense[rowAt[slot]]);
        }
        return;
      }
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

  void addTo(double[] vector, int row, double factor) {
    int[] where = columns[row];
    double[] what = values[row];
    for (int i = 0; i < where.length; i++) {
      vector[where[i]] += factor * what[i];
    }
  }
}
