package wekapet.fast.smo;

import java.util.Arrays;
import weka.core.Optimization;
import wekapet.fast.rows.Unsuitable;

/**
 * Repeats Logistic for one input and two classes, with Weka's own optimiser and no filters. The
 * general LogisticLoss gives the same bits, but more slowly.
 */
final class Calibration {
  private static final double RIDGE = 1e-8;

  private final double intercept;
  private final double slope;
  /** Logistic takes a score of NaN, as from a root of a negative product, for a missing value. */
  private final double forMissing;

  /** {@code sign} is negative for the first class. */
  Calibration(double[] outputs, double[] sign, double[] weights) throws Exception {
    double total = 0;
    double mean = 0;
    double squares = 0;
    double firsts = 0;
    boolean varies = false;
    for (int i = 0; i < outputs.length; i++) {
      total += weights[i];
      mean += weights[i] * outputs[i];
      squares += weights[i] * outputs[i] * outputs[i];
      firsts += sign[i] < 0 ? 1 : 0;
      varies |= outputs[i] != outputs[0];
    }
    if ((total <= 1 && outputs.length > 1) || !Double.isFinite(squares)) {
      throw new Unsuitable();
    }
    mean /= total;
    forMissing = mean;
    double spread = Math.sqrt(Math.abs(squares - total * mean * mean) / (total - 1));
    double[] inputs = outputs.clone();
    for (int i = 0; i < inputs.length && varies && spread != 0; i++) {
      inputs[i] = (inputs[i] - mean) / spread;
    }
    // Weka drops an input that never varies.
    double[] start = new double[varies ? 2 : 1];
    start[0] = Math.log(firsts + 1.0) - Math.log(outputs.length - firsts + 1.0);
    double[] best = new Likelihood(inputs, sign, weights).minimise(start);
    boolean rescaled = varies && spread != 0;
    slope = !varies ? 0 : rescaled ? best[1] / spread : best[1];
    intercept = rescaled ? best[0] - slope * mean : best[0];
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

  private static final class Likelihood extends Optimization {
    private final double[] inputs;
    private final double[] sign;
    private final double[] weights;
    /** exp(-|score|) of each row at {@link #scoredAt}, which the gradient there uses again. */
    private final double[] decays;

    private final double[] scoredAt = {Double.NaN, Double.NaN};

    Likelihood(double[] inputs, double[] sign, double[] weights) {
      this.inputs = inputs;
      this.sign = sign;
      this.weights = weights;
      decays = new double[inputs.length];
    }

    double[] minimise(double[] start) throws Exception {
      double[][] noBounds = new double[2][start.length];
      Arrays.fill(noBounds[0], Double.NaN);
      Arrays.fill(noBounds[1], Double.NaN);
      double[] best = findArgmin(start, noBounds);
      while (best == null) {
        best = findArgmin(getVarbValues(), noBounds);
      }
      return best;
    }

    @Override
    protected double objectiveFunction(double[] point) {
      double slope = point.length > 1 ? point[1] : 0;
      double loss = 0;
      for (int i = 0; i < inputs.length; i++) {
        double score = point[0] + inputs[i] * slope;
        decays[i] = Math.exp(-Math.abs(score));
        double logOfSum = (score < 0 ? 0 : score) + Math.log(1 + decays[i]);
        loss -= weights[i] * ((sign[i] < 0 ? score : 0) - logOfSum);
      }
      scoredAt[0] = point[0];
      scoredAt[1] = slope;
      return loss + RIDGE * slope * slope;
    }

    @Override
    protected double[] evaluateGradient(double[] point) {
      double slope = point.length > 1 ? point[1] : 0;
      boolean scored = point[0] == scoredAt[0] && slope == scoredAt[1];
      double byIntercept = 0;
      double bySlope = 0;
      for (int i = 0; i < inputs.length; i++) {
        double score = point[0] + inputs[i] * slope;
        double against = scored && score >= 0 ? decays[i] : Math.exp(-score);
        double expected = weights[i] * (1 / (against + 1));
        byIntercept += expected;
        bySlope += expected * inputs[i];
        if (sign[i] < 0) {
          byIntercept -= weights[i];
          bySlope -= weights[i] * inputs[i];
        }
      }
      return point.length > 1
          ? new double[] {byIntercept, bySlope + 2 * RIDGE * slope}
          : new double[] {byIntercept};
    }

    @Override
    public String getRevision() {
      return "1";
    }
  }
}
