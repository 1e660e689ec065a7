package wekapet.fast.functions;

import java.util.Arrays;
import weka.classifiers.functions.Logistic;
import weka.core.Utils;

/** Repeats the arithmetic of Logistic.buildClassifier, on rows that are already filtered. */
public final class LogisticFit {
  /** By input, then by class. The last class has none. */
  public final double[][] coefficients;

  final double logLikelihood;

  private final double[] means;
  /** Zero for a column that is not standardised. */
  private final double[] deviations;

  /** Each row of {@code inputs} starts with a one for the intercept. They are changed in place. */
  public LogisticFit(
      double[][] inputs, int[] labels, double[] weights, int classes, Logistic settings)
      throws Exception {
    int width = inputs[0].length;
    means = new double[width];
    deviations = new double[width];
    if (!settings.getDoNotStandardizeAttributes()) {
      standardise(inputs, weights);
    }
    double[] counts = new double[classes];
    Arrays.stream(labels).forEach(label -> counts[label]++);
    double[] start = new double[Math.multiplyExact(width, classes - 1)];
    for (int label = 0; label < classes - 1; label++) {
      start[label * width] = Math.log(counts[label] + 1.0) - Math.log(counts[classes - 1] + 1.0);
    }
    QuasiNewton search = new LogisticLoss(inputs, labels, weights, classes, settings.getRidge());
    double[] best = search.minimise(start, settings.getMaxIts());
    coefficients = new double[width][classes - 1];
    for (int label = 0; label < classes - 1; label++) {
      for (int column = 0; column < width; column++) {
        coefficients[column][label] = best[label * width + column];
        if (deviations[column] != 0) {
          coefficients[column][label] /= deviations[column];
          coefficients[0][label] -= coefficients[column][label] * means[column];
        }
      }
    }
    logLikelihood = -search.getMinFunction();
  }

  private void standardise(double[][] inputs, double[] weights) {
    double total = Utils.sum(weights);
    double[] squares = new double[means.length];
    for (int row = 0; row < inputs.length; row++) {
      for (int column = 1; column < means.length; column++) {
        means[column] += weights[row] * inputs[row][column];
        squares[column] += weights[row] * inputs[row][column] * inputs[row][column];
      }
    }
    for (int column = 1; column < means.length; column++) {
      means[column] /= total;
      double spread = squares[column] - total * means[column] * means[column];
      deviations[column] = Math.sqrt(Math.abs(spread) / (total - 1));
    }
    for (double[] row : inputs) {
      for (int column = 1; column < means.length; column++) {
        if (deviations[column] != 0) {
          row[column] = (row[column] - means[column]) / deviations[column];
        }
      }
    }
  }
}
