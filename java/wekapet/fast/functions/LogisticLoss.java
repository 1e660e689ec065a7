package wekapet.fast.functions;

import java.util.Arrays;
import weka.core.Utils;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.Unsuitable;

/**
 * Repeats the objective and the gradient of Logistic.OptObject. Weka's search asks for the
 * objective and then twice for the gradient at each point, so the last answers are kept.
 */
final class LogisticLoss extends QuasiNewton {
  /** The scores of this many rows are summed side by side, and stay in the processor's cache. */
  private static final int BLOCK = 512;

  private final double[][] inputs;
  /** By block of rows, then by column, then by row. */
  private final double[][][] columns;

  private final int[] labels;
  private final double[] weights;
  private final double ridge;
  private final int width;
  /** By block of rows, then by class, then by row. The last class has no score. */
  private final double[][][] scores;

  private double[] scoredAt;
  private double[] gradientThere;

  LogisticLoss(double[][] inputs, int[] labels, double[] weights, int classes, double ridge) {
    this.inputs = inputs;
    this.labels = labels;
    this.weights = weights;
    this.ridge = ridge;
    width = inputs[0].length;
    columns = new double[(inputs.length + BLOCK - 1) / BLOCK][][];
    scores = new double[columns.length][][];
    for (int block = 0; block < columns.length; block++) {
      int size = Math.min(BLOCK, inputs.length - block * BLOCK);
      columns[block] = new double[width][size];
      scores[block] = new double[classes - 1][size];
    }
    for (int row = 0; row < inputs.length; row++) {
      for (int column = 0; column < width; column++) {
        columns[row / BLOCK][column][row % BLOCK] = inputs[row][column];
      }
    }
  }

  private void score(double[] point) {
    if (Arrays.equals(point, scoredAt)) {
      return;
    }
    Gateway.stopIfAbandoned();
    for (int block = 0; block < columns.length; block++) {
      for (int label = 0; label < scores[block].length; label++) {
        double[] sums = scores[block][label];
        Arrays.fill(sums, 0);
        for (int column = 0; column < width; column++) {
          addMultiple(sums, point[label * width + column], columns[block][column]);
        }
      }
    }
    scoredAt = point.clone();
    gradientThere = null;
  }

  private static void addMultiple(double[] sums, double factor, double[] terms) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += factor * terms[i];
    }
  }

  @Override
  protected double objectiveFunction(double[] point) {
    score(point);
    double loss = 0;
    for (int block = 0; block < scores.length; block++) {
      double[][] own = scores[block];
      double[] logOfSums = new double[own[0].length];
      for (double[] ofClass : own) {
        addAsLogarithms(logOfSums, ofClass);
      }
      for (int i = 0, row = block * BLOCK; i < logOfSums.length; i++, row++) {
        double ownScore = labels[row] < own.length ? own[labels[row]][i] : 0;
        loss -= weights[row] * (ownScore - logOfSums[i]);
      }
    }
    for (int first = 0; first < point.length; first += width) {
      for (int at = first + 1; at < first + width; at++) {
        loss += ridge * point[at] * point[at];
      }
    }
    if (Double.isNaN(loss)) {
      throw new Unsuitable();
    }
    return loss;
  }

  /** As Logistic.logOfSum, for each row. */
  private static void addAsLogarithms(double[] sums, double[] terms) {
    for (int i = 0; i < sums.length; i++) {
      double gap = Math.abs(sums[i] - terms[i]);
      // Beyond this gap the exponential is too small to change the one that it is added to.
      sums[i] = Math.max(sums[i], terms[i]) + (gap > 38 ? 0 : Math.log(1 + Math.exp(-gap)));
    }
  }

  @Override
  protected double[] evaluateGradient(double[] point) {
    score(point);
    if (gradientThere == null) {
      double[][] byClass = new double[scores[0].length][width];
      double[] chances = new double[byClass.length];
      for (int row = 0; row < inputs.length; row++) {
        addRow(row, chances, byClass);
      }
      gradientThere = new double[point.length];
      for (int label = 0, at = 0; label < byClass.length; label++) {
        gradientThere[at++] = byClass[label][0];
        for (int column = 1; column < width; column++, at++) {
          gradientThere[at] = byClass[label][column] + 2 * ridge * point[at];
        }
      }
    }
    return gradientThere.clone();
  }

  private void addRow(int row, double[] chances, double[][] gradient) {
    double most = Double.NEGATIVE_INFINITY;
    for (int label = 0; label < chances.length; label++) {
      chances[label] = scores[row / BLOCK][label][row % BLOCK];
      most = Math.max(most, chances[label]);
    }
    double sum = Math.exp(-most);
    for (int label = 0; label < chances.length; label++) {
      chances[label] = Math.exp(chances[label] - most);
      sum += chances[label];
    }
    Utils.normalize(chances, sum);
    for (int label = 0; label < chances.length; label++) {
      if (chances[label] != 0) {
        addMultiple(gradient[label], weights[row] * chances[label], inputs[row]);
      }
    }
    if (labels[row] < chances.length) {
      addMultiple(gradient[labels[row]], -weights[row], inputs[row]);
    }
  }
}
