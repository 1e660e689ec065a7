package wekapet.fast;

import java.util.Arrays;
import java.util.Random;
import weka.core.Utils;

/**
 * The five-fold error that NBTree finds for naive Bayes on some rows of a node.
 *
 * <p>Sums are taken in Weka's order throughout, since fractional weights round differently in any
 * other, and one rounding can turn a tie.
 */
final class BayesErrors {
  static final int FOLDS = 5;

  private static final double TINY = 1e-75;
  private static final double HUGE = 1e75;
  private static final int MISSING = -1;

  private final NodeRows node;
  private final int[] rows;
  private final double[] weights;
  private final int width;
  private final int classes;
  /** Where each column's values start among all (column, value) cells. */
  private final int[] firstCell;
  /** The cell of each row in each column. */
  private final int[] cells;

  BayesErrors(NodeRows node, int[] rows, double[] weights) {
    this.node = node;
    this.rows = rows;
    this.weights = weights;
    width = node.width;
    classes = node.classes;
    double[][] cuts = MdlCuts.ofNumericColumns(node, rows, weights);
    firstCell = new int[width + 1];
    for (int column = 0; column < width; column++) {
      int count = cuts[column] == null ? node.cardinality[column] : cuts[column].length + 1;
      firstCell[column + 1] = firstCell[column] + count;
    }
    cells = new int[Math.multiplyExact(rows.length, width)];
    for (int i = 0; i < rows.length; i++) {
      double[] values = node.values[rows[i]];
      for (int column = 0; column < width; column++) {
        double value = values[column];
        int code = cuts[column] == null ? (int) value : bin(cuts[column], value);
        cells[i * width + column] = Double.isNaN(value) ? MISSING : firstCell[column] + code;
      }
    }
  }

  /** With a generator, the rows are shuffled and stratified first, as they are in a branch. */
  double crossValidate(Random random) {
    int[] order = new int[rows.length];
    Arrays.setAll(order, i -> i);
    if (random != null) {
      order = stratified(shuffled(order, random));
    }
    Counts all = new Counts();
    all.startFromLaplace();
    for (int i : order) {
      all.add(i, weights[i]);
    }
    Counts rest = new Counts();
    double errors = 0;
    for (int fold = 0, first = 0; fold < FOLDS; fold++) {
      int end = first + order.length / FOLDS + (fold < order.length % FOLDS ? 1 : 0);
      rest.copy(all);
      for (int at = first; at < end; at++) {
        rest.add(order[at], -weights[order[at]]);
      }
      for (int at = first; at < end; at++) {
        if (rest.predict(order[at]) != label(order[at])) {
          errors += weights[order[at]];
        }
      }
      first = end;
    }
    return errors;
  }

  private int label(int i) {
    return node.labels[rows[i]];
  }

  private static int bin(double[] cuts, double value) {
    int bin = 0;
    while (bin < cuts.length && value > cuts[bin]) {
      bin++;
    }
    return bin;
  }

  /** The permutation of Instances.randomize. */
  static int[] shuffled(int[] order, Random random) {
    for (int i = order.length - 1; i > 0; i--) {
      swap(order, i, random.nextInt(i + 1));
    }
    return order;
  }

  /** The permutation of Instances.stratify: group the classes, then deal the rows round. */
  private int[] stratified(int[] order) {
    for (int grouped = 1; grouped < order.length; grouped++) {
      int label = label(order[grouped - 1]);
      for (int i = grouped; i < order.length; i++) {
        if (label(order[i]) == label) {
          swap(order, grouped++, i);
        }
      }
    }
    int[] dealt = new int[order.length];
    for (int fold = 0, filled = 0; fold < FOLDS; fold++) {
      for (int i = fold; i < order.length; i += FOLDS) {
        dealt[filled++] = order[i];
      }
    }
    return dealt;
  }

  private static void swap(int[] order, int one, int other) {
    int kept = order[one];
    order[one] = order[other];
    order[other] = kept;
  }

  /** Naive Bayes as flat tables. A cell's counts become probabilities when it is first asked. */
  private final class Counts {
    private final double[] perCell = new double[firstCell[width] * classes];
    private final double[] perColumn = new double[width * classes];
    private final double[] perClass = new double[classes];
    private final boolean[] divided = new boolean[firstCell[width]];
    private final double[] scores = new double[classes];
    private double total;

    void startFromLaplace() {
      Arrays.fill(perCell, 1);
      Arrays.fill(perClass, 1);
      Arrays.setAll(perColumn, i -> firstCell[i / classes + 1] - firstCell[i / classes]);
      total = classes;
    }

    void copy(Counts other) {
      System.arraycopy(other.perCell, 0, perCell, 0, perCell.length);
      System.arraycopy(other.perColumn, 0, perColumn, 0, perColumn.length);
      System.arraycopy(other.perClass, 0, perClass, 0, classes);
      Arrays.fill(divided, false);
      total = other.total;
    }

    void add(int i, double weight) {
      int label = label(i);
      for (int column = 0; column < width; column++) {
        int cell = cells[i * width + column];
        if (cell != MISSING) {
          perCell[cell * classes + label] += weight;
          perColumn[column * classes + label] += weight;
        }
      }
      perClass[label] += weight;
      total += weight;
    }

    int predict(int i) {
      if (classes > 3 || !scoreFewClasses(i)) {
        score(i);
      }
      Utils.normalize(scores);
      return Utils.maxIndex(scores);
    }

    /** Keeps the products in registers. False if they got small enough for Weka to rescale. */
    private boolean scoreFewClasses(int i) {
      int last = classes - 1;
      int middle = last / 2;
      double one = perClass[0] / total;
      double two = perClass[middle] / total;
      double three = perClass[last] / total;
      for (int column = 0; column < width; column++) {
        int cell = cells[i * width + column];
        if (cell != MISSING) {
          if (!divided[cell]) {
            divide(cell, column);
          }
          one *= perCell[cell * classes];
          two *= perCell[cell * classes + middle];
          three *= perCell[cell * classes + last];
        }
      }
      scores[0] = one;
      scores[middle] = two;
      scores[last] = three;
      return one + two + three > 1000 * TINY;
    }

    private void score(int i) {
      for (int label = 0; label < classes; label++) {
        scores[label] = perClass[label] / total;
      }
      int witness = label(i);
      for (int column = 0; column < width; column++) {
        int cell = cells[i * width + column];
        if (cell == MISSING) {
          continue;
        }
        if (!divided[cell]) {
          divide(cell, column);
        }
        for (int label = 0, at = cell * classes; label < classes; label++) {
          scores[label] *= perCell[at + label];
        }
        // While any one class is above the threshold, so is the largest.
        if (scores[witness] < TINY) {
          witness = Utils.maxIndex(scores);
          if (scores[witness] > 0 && scores[witness] < TINY) {
            for (int label = 0; label < classes; label++) {
              scores[label] *= HUGE;
            }
          }
        }
      }
    }

    private void divide(int cell, int column) {
      for (int label = 0; label < classes; label++) {
        double probability = perCell[cell * classes + label] / perColumn[column * classes + label];
        perCell[cell * classes + label] = probability > TINY ? probability : TINY;
      }
      divided[cell] = true;
    }
  }
}
