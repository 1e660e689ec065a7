package wekapet.fast.neighbours;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.NormalizableDistance;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;

/**
 * Training rows laid out so that the processor takes many at a time: a bit for each nominal value,
 * and numbers as floats. It gives a lower bound on EuclideanDistance's squared distances.
 */
final class PackedRows {
  /** A wider nominal column is left out, which keeps the bound a bound. */
  private static final int MOST_BITS_PER_COLUMN = 128;
  /** Several times the relative error of one operation on floats. */
  private static final double ROUNDING = 1e-6;

  /** Whether the bound is the distance itself. */
  final boolean isExact;

  private final int[] nominal;
  private final int[] firstBit;
  /** By word, then by row. */
  private final int[][] bits;

  private final List<NumericColumn> numeric = new ArrayList<>();
  private final int[] shared;
  private final float[] sums;
  private double slack;

  PackedRows(Instances header, RowSet rows) {
    Columns columns = rows.columns;
    int[] narrow =
        Arrays.stream(columns.nominal)
            .filter(column -> columns.sizes[column] <= MOST_BITS_PER_COLUMN)
            .toArray();
    nominal = Arrays.stream(narrow).map(columns::attribute).toArray();
    firstBit = new int[narrow.length + 1];
    for (int i = 0; i < narrow.length; i++) {
      firstBit[i + 1] = firstBit[i] + columns.sizes[narrow[i]];
    }
    bits = new int[(firstBit[narrow.length] + Integer.SIZE - 1) / Integer.SIZE][rows.size];
    for (int i = 0; i < narrow.length; i++) {
      int[] codes = columns.codes[narrow[i]];
      for (int row = 0; row < rows.size; row++) {
        int bit = firstBit[i] + codes[rows.rows[row]];
        if (bit < firstBit[i + 1]) {
          bits[bit / Integer.SIZE][row] |= 1 << bit;
        }
      }
    }
    for (int column : columns.numeric) {
      // Weka's distance ignores dates.
      if (header.attribute(columns.attribute(column)).type() == Attribute.NUMERIC) {
        numeric.add(new NumericColumn(rows, column));
      }
    }
    isExact = numeric.isEmpty() && narrow.length == columns.nominal.length;
    shared = new int[rows.size];
    sums = new float[rows.size];
  }

  /** Holds until the next call. {@code ranges} are those that Weka has after seeing the target. */
  float[] distances(Instance target, double[][] ranges) {
    int[] query = new int[bits.length];
    for (int i = 0; i < nominal.length; i++) {
      // A missing value sets no bit, so it differs from everything, as it does in Weka.
      if (!target.isMissing(nominal[i])) {
        int bit = firstBit[i] + (int) target.value(nominal[i]);
        query[bit / Integer.SIZE] |= 1 << bit;
      }
    }
    Arrays.fill(shared, nominal.length);
    for (int word = 0; word < query.length; word++) {
      subtractShared(shared, bits[word], query[word]);
    }
    toFloats(shared, sums);
    slack = 0;
    for (NumericColumn column : numeric) {
      slack += ROUNDING * column.addTo(sums, target, ranges[column.attribute]);
    }
    return sums;
  }

  /** The most that the last call can have given for a row at that distance. */
  float withRounding(double distance) {
    double growth = 1 + ROUNDING * (numeric.size() + 1);
    return (float) (isExact ? distance : (distance + slack) * growth);
  }

  private static void subtractShared(int[] counts, int[] words, int query) {
    for (int row = 0; row < counts.length; row++) {
      counts[row] -= Integer.bitCount(words[row] & query);
    }
  }

  private static void toFloats(int[] counts, float[] into) {
    for (int row = 0; row < counts.length; row++) {
      into[row] = counts[row];
    }
  }

  private static final class NumericColumn {
    final int attribute;

    private final double least;
    private final double span;
    /** From 0 to 1 over the table's values, and 0 where missing. */
    private final float[] scaled;

    private final int[] missing;

    NumericColumn(RowSet rows, int column) {
      attribute = rows.columns.attribute(column);
      double[] values = rows.columns.values[column];
      int[] codes = rows.columns.codes[column];
      least = values.length == 0 ? 0 : values[0];
      span = values.length < 2 ? 0 : values[values.length - 1] - least;
      scaled = new float[rows.size];
      for (int row = 0; row < scaled.length && span > 0; row++) {
        int code = codes[rows.rows[row]];
        scaled[row] = code == values.length ? 0 : (float) ((values[code] - least) / span);
      }
      missing =
          IntStream.range(0, rows.size).filter(i -> codes[rows.rows[i]] == values.length).toArray();
    }

    /** Adds the squared differences, and returns the size of the numbers that it worked with. */
    double addTo(float[] sums, Instance target, double[] range) {
      double value = target.value(attribute);
      // A column with no value at all has an infinite range, of which Weka makes no use.
      boolean unused = Double.isNaN(value) && missing.length == scaled.length;
      double width = unused ? 0 : range[NormalizableDistance.R_WIDTH];
      double min = range[NormalizableDistance.R_MIN];
      float stretch = width == 0 ? 0 : (float) (span / width);
      float shift;
      float forMissing;
      if (Double.isNaN(value)) {
        // A missing value is as far as can be from the other, which is half and more.
        shift = (float) (0.5 - (width == 0 ? 0 : (least - min) / width));
        addFarthest(sums, scaled, stretch, shift);
        forMissing = 1 - (0.5f + Math.abs(shift)) * (0.5f + Math.abs(shift));
      } else {
        shift = width == 0 ? 0 : (float) ((value - least) / width);
        addSquares(sums, scaled, stretch, shift);
        double farthest = 0.5 + Math.abs((width == 0 ? 0 : (value - min) / width) - 0.5);
        forMissing = (float) (farthest * farthest) - shift * shift;
      }
      for (int row : missing) {
        sums[row] += forMissing;
      }
      double size = 1 + Math.abs(stretch) + Math.abs(shift);
      return size * size;
    }

    private static void addSquares(float[] sums, float[] scaled, float stretch, float shift) {
      for (int row = 0; row < sums.length; row++) {
        float difference = scaled[row] * stretch - shift;
        sums[row] += difference * difference;
      }
    }

    private static void addFarthest(float[] sums, float[] scaled, float stretch, float shift) {
      for (int row = 0; row < sums.length; row++) {
        float difference = 0.5f + Math.abs(scaled[row] * stretch - shift);
        sums[row] += difference * difference;
      }
    }
  }
}
