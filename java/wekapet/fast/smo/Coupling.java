package wekapet.fast.smo;

import java.util.Arrays;
import wekapet.bridge.Gateway;

/**
 * Repeats MultiClassClassifier.pairwiseCoupling (Hastie and Tibshirani). Many rows iterate side by
 * side, each in a lane of the arrays, so that the processor divides for several at once.
 */
final class Coupling {
  private static final double SETTLED = 1e-3;

  private final double[] sizes;
  /** By class, then by lane. */
  private final double[][] observed;

  private final double[][] expected;
  private final double[][] estimate;
  private final int[] rowOf;
  private int lanes;

  private Coupling(int classes, double[] sizes, double[][] odds) {
    this.sizes = sizes;
    lanes = odds[0].length;
    observed = new double[classes][lanes];
    expected = new double[classes][lanes];
    estimate = new double[classes][lanes];
    rowOf = new int[lanes];
    Arrays.setAll(rowOf, lane -> lane);
    for (int one = 0, pair = 0; one < classes; one++) {
      Arrays.fill(estimate[one], 1.0 / classes);
      for (int other = one + 1; other < classes; other++, pair++) {
        addWins(observed[one], observed[other], sizes[pair], odds[pair]);
      }
    }
  }

  /**
   * The distribution of each row. Pairs run (0, 1), (0, 2), ... Each has a weight, and for each row
   * the probability of its first class.
   */
  static double[][] solve(int classes, double[] sizes, double[][] odds) {
    Coupling coupling = new Coupling(classes, sizes, odds);
    double[][] answers = new double[coupling.lanes][classes];
    double[] chances = new double[coupling.lanes];
    while (coupling.lanes > 0) {
      Gateway.stopIfAbandoned();
      coupling.findExpectedWins(chances);
      for (int lane = coupling.lanes - 1; lane >= 0; lane--) {
        if (!coupling.move(lane)) {
          coupling.retire(lane, answers[coupling.rowOf[lane]]);
        }
      }
    }
    return answers;
  }

  private void findExpectedWins(double[] chances) {
    for (double[] wins : expected) {
      Arrays.fill(wins, 0, lanes, 0);
    }
    for (int one = 0, pair = 0; one < estimate.length; one++) {
      for (int other = one + 1; other < estimate.length; other++, pair++) {
        findChances(estimate[one], estimate[other], chances);
        addWins(expected[one], expected[other], sizes[pair], chances);
      }
    }
  }

  private void findChances(double[] one, double[] other, double[] chances) {
    for (int lane = 0, end = lanes; lane < end; lane++) {
      chances[lane] = one[lane] / (one[lane] + other[lane]);
    }
  }

  private void addWins(double[] one, double[] other, double size, double[] chances) {
    for (int lane = 0, end = lanes; lane < end; lane++) {
      double chance = chances[lane];
      one[lane] += size * chance;
      other[lane] += size * (1 - chance);
    }
  }

  /** One step for one row. False once it has settled. */
  private boolean move(int lane) {
    boolean moving = false;
    double sum = 0;
    for (int label = 0; label < estimate.length; label++) {
      double before = estimate[label][lane];
      boolean impossible = observed[label][lane] == 0 || expected[label][lane] == 0;
      double after = impossible ? 0 : before * (observed[label][lane] / expected[label][lane]);
      moving |= Math.abs(before - after) > (impossible ? 0 : SETTLED);
      estimate[label][lane] = after;
      sum += after;
    }
    if (Double.isNaN(sum) || sum == 0) {
      throw new IllegalArgumentException(
          "Can't normalize array. Sum is " + (sum == 0 ? "zero." : "NaN."));
    }
    for (double[] ofClass : estimate) {
      ofClass[lane] /= sum;
    }
    return moving;
  }

  /** Hands over a row's answer, and gives its lane to the last row. */
  private void retire(int lane, double[] answer) {
    lanes--;
    for (int label = 0; label < estimate.length; label++) {
      answer[label] = estimate[label][lane];
      estimate[label][lane] = estimate[label][lanes];
      observed[label][lane] = observed[label][lanes];
    }
    rowOf[lane] = rowOf[lanes];
  }
}
