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

  void addTo(double[] vector, int row, double factor) {
    int[] where = columns[row];
    double[] what = values[row];
    for (int i = 0; i < where.length; i++) {
      vector[where[i]] += factor * what[i];
    }
  }
}
