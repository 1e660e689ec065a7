package wekapet.fast;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import weka.core.ContingencyTables;
import weka.core.Utils;

/** The cut points of Weka's supervised Discretize (Fayyad and Irani), found on plain arrays. */
final class MdlCuts {
  // Weka names a bin by its ends at six decimals, and fails when two names are equal.
  private static final double NARROWEST_BIN = 2e-6;

  private final double[] values;
  private final int[] labels;
  private final double[] weights;
  private final int classes;
  private DoubleStream.Builder found;

  private MdlCuts(int size, int classes) {
    values = new double[size];
    labels = new int[size];
    weights = new double[size];
    this.classes = classes;
  }

  /** The rising cut points of each numeric column; null for a nominal one. */
  static double[][] ofNumericColumns(NodeRows node, int[] rows, double[] weights) {
    double[][] cuts = new double[node.width][];
    MdlCuts search = null;
    Sorter sorter = null;
    for (int column = node.width - 1; column >= 0; column--) {
      if (node.isNumeric(column)) {
        if (search == null) {
          search = new MdlCuts(rows.length, node.classes);
          sorter = new Sorter(node, rows, weights);
        }
        int known = 0;
        for (int i : sorter.by(column)) {
          double value = node.values[rows[i]][column];
          if (!Double.isNaN(value)) {
            search.values[known] = value;
            search.labels[known] = node.labels[rows[i]];
            search.weights[known++] = weights[i];
          }
        }
        cuts[column] = search.cuts(known);
      }
    }
    return cuts;
  }

  private double[] cuts(int size) {
    found = DoubleStream.builder();
    divide(0, size);
    double[] cuts = found.build().toArray();
    for (int i = 2; i < cuts.length; i++) {
      if (cuts[i] - cuts[i - 2] < NARROWEST_BIN) {
        throw new FastPaths.Unsuitable();
      }
    }
    return cuts;
  }

  private void divide(int first, int end) {
    if (end - first < 2) {
      return;
    }
    double[][] sides = new double[2][classes];
    double weight = 0;
    for (int i = first; i < end; i++) {
      weight += weights[i];
      sides[1][labels[i]] += weights[i];
    }
    double[] whole = sides[1].clone();
    double before = ContingencyTables.entropy(whole);
    double least = before;
    double[][] bestSides = new double[2][classes];
    int best = -1;
    for (int i = first; i < end - 1; i++) {
      sides[0][labels[i]] += weights[i];
      sides[1][labels[i]] -= weights[i];
      if (values[i] < values[i + 1]) {
        double after = ContingencyTables.entropyConditionedOnRows(sides);
        if (after < least) {
          least = after;
          best = i;
          System.arraycopy(sides[0], 0, bestSides[0], 0, classes);
          System.arraycopy(sides[1], 0, bestSides[1], 0, classes);
        }
      }
    }
    if (best < 0) {
      return;
    }
    double codeLength =
        Utils.log2(Math.pow(3, present(whole)) - 2)
            - (present(whole) * before - cost(bestSides[1]) - cost(bestSides[0]));
    if (before - least > (Utils.log2(end - first - 1) + codeLength) / weight) {
      divide(first, best + 1);
      found.add((values[best] + values[best + 1]) / 2.0);
      divide(best + 1, end);
    }
  }

  private static double cost(double[] counts) {
    return present(counts) * ContingencyTables.entropy(counts);
  }

  private static int present(double[] counts) {
    int present = 0;
    for (double count : counts) {
      present += count > 0 ? 1 : 0;
    }
    return present;
  }

  /**
   * Puts the rows in rising order. Whole weights add exactly in any order, so the node's own sort
   * serves. Fractional ones need the order of ties that Weka's run of sorts would leave.
   */
  private static final class Sorter {
    private final NodeRows node;
    private final int[] rows;
    private int[] positionOf;
    private int[] order;

    Sorter(NodeRows node, int[] rows, double[] weights) {
      this.node = node;
      this.rows = rows;
      order = new int[rows.length];
      Arrays.setAll(order, i -> i);
      if (Arrays.stream(weights).allMatch(weight -> weight == (int) weight && weight < 1e6)) {
        positionOf = new int[node.values.length];
        Arrays.fill(positionOf, -1);
        for (int i = 0; i < rows.length; i++) {
          positionOf[rows[i]] = i;
        }
      }
    }

    int[] by(int column) {
      if (positionOf != null) {
        int filled = 0;
        for (int row : node.ascending(column)) {
          if (positionOf[row] >= 0) {
            order[filled++] = positionOf[row];
          }
        }
        return order;
      }
      int[] previous = order;
      double[] keys = new double[rows.length];
      Arrays.setAll(keys, i -> node.values[rows[previous[i]]][column]);
      order = Utils.sort(keys);
      for (int i = 0; i < order.length; i++) {
        order[i] = previous[order[i]];
      }
      return order;
    }
  }
}
