package wekapet.fast.smo;

import weka.classifiers.functions.Logistic;
import wekapet.fast.functions.LogisticFit;
import wekapet.fast.rows.Unsuitable;

/** Platt scaling as SMO does it: a default Logistic, fitted to the outputs of a pair of classes. */
final class Calibration {
  static final Logistic SETTINGS = new Logistic();

  private final double intercept;
  private final double slope;
  /** Logistic takes a score of NaN, as from a root of a negative product, for a missing value. */
  private final double forMissing;

  /** {@code sign} is negative for the first class. */
  Calibration(double[] outputs, double[] sign, double[] weights) throws Exception {
    double total = 0;
    double mean = 0;
    double squares = 0;
    boolean varies = false;
    for (int i = 0; i < outputs.length; i++) {
      total += weights[i];
      mean += weights[i] * outputs[i];
      squares += weights[i] * outputs[i] * outputs[i];
      varies |= outputs[i] != outputs[0];
    }
    if ((total <= 1 && outputs.length > 1) || !Double.isFinite(squares)) {
      throw new Unsuitable();
    }
    forMissing = mean / total;
    double[][] inputs = new double[outputs.length][];
    int[] labels = new int[outputs.length];
    for (int i = 0; i < outputs.length; i++) {
      // Weka drops an input that never varies.
      inputs[i] = varies ? new double[] {1, outputs[i]} : new double[] {1};
      labels[i] = sign[i] < 0 ? 0 : 1;
    }
    double[][] coefficients = new LogisticFit(inputs, labels, weights, 2, SETTINGS).coefficients;
    intercept = coefficients[0][0];
    slope = varies ? coefficients[1][0] : 0;
  }

  double first(double output) {
    return 1 / (1 + Math.exp(-logOdds(output)));
  }

  double[] both(double output) {
    return new double[] {first(output), 1 / (Math.exp(logOdds(output)) + 1)};
  }

  private double logOdds(double output) {
    return slope == 0 ? intercept : intercept + slope * (Double.isNaN(output) ? forMissing : output);
  }
}
