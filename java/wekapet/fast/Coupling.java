package wekapet.fast;

import java.util.Arrays;
import weka.core.Utils;

/** Hastie and Tibshirani's pairwise coupling with Weka's arithmetic, in one pass per iteration. */
final class Coupling {
  private static final double SETTLED = 1e-3;

  private Coupling() {}

  /** Pairs run (0, 1), (0, 2), ... Each has a weight and the probability of its first class. */
  static double[] solve(int classes, double[] sizes, double[] odds) {
    double[] observed = new double[classes];
    double[] expected = new double[classes];
    for (int one = 0, pair = 0; one < classes; one++) {
      for (int other = one + 1; other < classes; other++, pair++) {
        observed[one] += sizes[pair] * odds[pair];
        observed[other] += sizes[pair] * (1 - odds[pair]);
      }
    }
    double[] estimate = new double[classes];
    Arrays.fill(estimate, 1.0 / classes);
    boolean moving = true;
    while (moving) {
      FastPaths.stopIfAbandoned();
      expectedWins(estimate, sizes, expected);
      moving = false;
      for (int label = 0; label < classes; label++) {
        double before = estimate[label];
        boolean impossible = observed[label] == 0 || expected[label] == 0;
        estimate[label] = impossible ? 0 : before * (observed[label] / expected[label]);
        moving |= Math.abs(before - estimate[label]) > (impossible ? 0 : SETTLED);
      }
      Utils.normalize(estimate);
    }
    return estimate;
  }

  private static void expectedWins(double[] estimate, double[] sizes, double[] wins) {
    Arrays.fill(wins, 0);
    for (int one = 0, pair = 0; one < estimate.length; one++) {
      double own = estimate[one];
      double sum = wins[one];
      for (int other = one + 1; other < estimate.length; other++, pair++) {
        double chance = own / (own + estimate[other]);
        sum += sizes[pair] * chance;
        wins[other] += sizes[pair] * (1 - chance);
      }
      wins[one] = sum;
    }
  }
}
