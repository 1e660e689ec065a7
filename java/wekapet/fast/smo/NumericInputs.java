package wekapet.fast.smo;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.classifiers.functions.SMO;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.fast.rows.Unsuitable;

/**
 * Repeats SMO's filters without ever writing out the zeros of a row: ReplaceMissingValues,
 * NominalToBinary, and then Normalize or Standardize. The class is left out.
 */
final class NumericInputs {
  /** The numbers of a row that are not zero. Adding a zero changes no sum. */
  static final class Row {
    final int[] columns;
    final double[] values;

    private Row(int[] columns, double[] values, int size) {
      this.columns = Arrays.copyOf(columns, size);
      this.values = Arrays.copyOf(values, size);
    }

    double dot(double[] vector) {
      double sum = 0;
      for (int i = 0; i < columns.length; i++) {
        sum += vector[columns[i]] * values[i];
      }
      return sum;
    }

    double square() {
      double sum = 0;
      for (double value : values) {
        sum += value * value;
      }
      return sum;
    }

    boolean isBinary() {
      for (double value : values) {
        if (value != 1) {
          return false;
        }
      }
      return true;
    }
  }

  final int width;
  final Row[] trainingRows;

  private final int classIndex;
  private final int[] firstColumn;
  /** The attributes that get a column for each value. */
  private final int[] spread;

  private final double[] forMissing;
  private final double[] offset;
  /** Infinite for a column that becomes zero whatever it holds. */
  private final double[] divisor;
  /** The columns in which scaling turns a zero into something else. */
  private final int[] shifted;

  private final int[] someColumns;
  private final double[] someValues;

  NumericInputs(Instances header, Instance[] rows, int filterType) {
    classIndex = header.classIndex();
    firstColumn = new int[header.numAttributes() + 1];
    for (int at = 0; at < header.numAttributes(); at++) {
      int values = header.attribute(at).numValues();
      if (header.attribute(at).isNominal() && values == 0) {
        throw new Unsuitable();
      }
      firstColumn[at + 1] = firstColumn[at] + (at == classIndex ? 0 : values > 2 ? values : 1);
    }
    width = firstColumn[header.numAttributes()];
    spread = IntStream.range(0, header.numAttributes()).filter(this::isSpread).toArray();
    forMissing = meansAndModes(header, rows);
    someColumns = new int[width];
    someValues = new double[width];
    trainingRows = Arrays.stream(rows).map(this::unscaled).toArray(Row[]::new);
    offset = new double[width];
    divisor = new double[width];
    Arrays.fill(divisor, 1);
    if (filterType == SMO.FILTER_NORMALIZE) {
      findRanges();
    } else if (filterType == SMO.FILTER_STANDARDIZE) {
      findMoments(rows);
    }
    shifted = IntStream.range(0, width).filter(at -> offset[at] / divisor[at] != 0).toArray();
    Arrays.setAll(trainingRows, row -> scaled(trainingRows[row]));
  }

  Row of(Instance row) {
    return scaled(unscaled(row));
  }

  private boolean isSpread(int attribute) {
    return firstColumn[attribute + 1] - firstColumn[attribute] > 1;
  }

  private static double[] meansAndModes(Instances header, Instance[] rows) {
    double total = 0;
    for (Instance row : rows) {
      total += row.weight();
    }
    // For a numeric attribute, the weight of the rows that have it, and their sum.
    double[][] sums = new double[header.numAttributes()][];
    boolean[] nominal = new boolean[sums.length];
    for (int at = 0; at < sums.length; at++) {
      nominal[at] = header.attribute(at).isNominal();
      sums[at] = new double[nominal[at] ? header.attribute(at).numValues() : 2];
      sums[at][0] = total;
    }
    for (Instance row : rows) {
      double weight = row.weight();
      for (int i = 0, end = row.numValues(); i < end; i++) {
        double[] own = sums[row.index(i)];
        double value = row.valueSparse(i);
        if (Double.isNaN(value)) {
          own[0] -= weight;
        } else if (nominal[row.index(i)]) {
          own[(int) value] += weight;
          own[0] -= weight;
        } else {
          own[1] += weight * value;
        }
      }
    }
    double[] usual = new double[sums.length];
    for (int at = 0; at < sums.length; at++) {
      double[] own = sums[at];
      usual[at] = nominal[at] ? Utils.maxIndex(own) : Utils.gr(own[0], 0) ? own[1] / own[0] : 0;
    }
    return usual;
  }

  private Row unscaled(Instance row) {
    int size = 0;
    int nextSpread = 0;
    for (int i = 0, end = row.numValues(); i <= end; i++) {
      int at = i < end ? row.index(i) : forMissing.length;
      // A sparse row leaves out the first value of a nominal attribute.
      for (; nextSpread < spread.length && spread[nextSpread] < at; nextSpread++) {
        size = put(size, firstColumn[spread[nextSpread]], 1);
      }
      if (i < end && at != classIndex) {
        double value = Double.isNaN(row.valueSparse(i)) ? forMissing[at] : row.valueSparse(i);
        if (isSpread(at)) {
          size = put(size, firstColumn[at] + (int) value, 1);
          nextSpread++;
        } else {
          size = put(size, firstColumn[at], value);
        }
      }
    }
    return new Row(someColumns, someValues, size);
  }

  private Row scaled(Row row) {
    int size = 0;
    int nextShifted = 0;
    for (int i = 0; i <= row.columns.length; i++) {
      int column = i < row.columns.length ? row.columns[i] : width;
      for (; nextShifted < shifted.length && shifted[nextShifted] <= column; nextShifted++) {
        int zeroAt = shifted[nextShifted];
        size = zeroAt == column ? size : put(size, zeroAt, (0 - offset[zeroAt]) / divisor[zeroAt]);
      }
      if (column < width) {
        size = put(size, column, (row.values[i] - offset[column]) / divisor[column]);
      }
    }
    return new Row(someColumns, someValues, size);
  }

  private int put(int size, int column, double value) {
    someColumns[size] = column;
    someValues[size] = value;
    return value == 0 ? size : size + 1;
  }

  private void findRanges() {
    int[] stored = new int[width];
    double[] most = new double[width];
    Arrays.fill(offset, Double.POSITIVE_INFINITY);
    Arrays.fill(most, Double.NEGATIVE_INFINITY);
    for (Row row : trainingRows) {
      for (int i = 0; i < row.columns.length; i++) {
        int column = row.columns[i];
        stored[column]++;
        offset[column] = row.values[i] < offset[column] ? row.values[i] : offset[column];
        most[column] = row.values[i] > most[column] ? row.values[i] : most[column];
      }
    }
    for (int column = 0; column < width; column++) {
      if (stored[column] < trainingRows.length) {
        offset[column] = Math.min(offset[column], 0);
        most[column] = Math.max(most[column], 0);
      }
      divisor[column] =
          most[column] == offset[column] ? Double.POSITIVE_INFINITY : most[column] - offset[column];
    }
  }

  /** Instances.meanOrMode and Instances.variance, which keeps a running mean of its own. */
  private void findMoments(Instance[] rows) {
    double[] runningMean = new double[width];
    double[] squares = new double[width];
    double total = 0;
    for (int at = 0; at < rows.length; at++) {
      Row row = trainingRows[at];
      double weight = rows[at].weight();
      total += weight;
      for (int column = 0, i = 0; column < width; column++) {
        double value = i < row.columns.length && row.columns[i] == column ? row.values[i++] : 0;
        offset[column] += weight * value;
        double delta = weight * (value - runningMean[column]);
        runningMean[column] = at == 0 ? value : runningMean[column] + delta / total;
        squares[column] += delta * (value - runningMean[column]);
      }
    }
    for (int column = 0; column < width; column++) {
      offset[column] /= total;
      double deviation = Math.sqrt(squares[column] / (total - 1));
      divisor[column] = total > 1 && deviation > 0 ? deviation : 1;
    }
  }
}
