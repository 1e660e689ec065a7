package wekapet;

import java.util.stream.IntStream;
import weka.classifiers.trees.j48.Distribution;

/**
 * A split's gain and split information, rounded to 32 bits at each step where C4.5 release 8 rounds.
 *
 * <p>That rounding, and not the order of the columns, decides between splits that tie.
 */
final class FloatGains {
  private FloatGains() {}

  /** {@code weight} includes the rows whose value is missing, and {@code branches} does not. */
  static float gain(Distribution branches, double weight, boolean isNumeric) {
    float known = (float) branches.total();
    double[] classes =
        IntStream.range(0, branches.numClasses()).mapToDouble(branches::perClass).toArray();
    float before = bits(classes) / known;
    float missingShare = 1 - known / (float) weight;
    if (!isNumeric) {
      double sum = 0;
      for (double count : classes) {
        sum += timesLog(count);
      }
      before = (float) ((timesLog(known) - sum) / known);
      missingShare = (float) (weight - branches.total()) / (float) weight;
    }
    float after = 0;
    for (double[] branch : branches.matrix()) {
      after += bits(branch);
    }
    return (1 - missingShare) * (before - after / known);
  }

  static float splitInformation(Distribution branches, double weight) {
    double[] sizes = new double[1 + branches.numBags()];
    sizes[0] = weight - branches.total();
    for (int branch = 0; branch < branches.numBags(); branch++) {
      sizes[1 + branch] = branches.perBag(branch);
    }
    return bits(sizes) / (float) weight;
  }

  /** The entropy of some counts, times their total. */
  private static float bits(double[] counts) {
    float sum = 0;
    float total = 0;
    for (double count : counts) {
      sum += timesLog(count);
      total += (float) count;
    }
    return (float) (timesLog(total) - sum);
  }

  private static double timesLog(double count) {
    float rounded = (float) count;
    return rounded > 0 ? rounded * (Math.log(rounded) / Math.log(2)) : 0;
  }
}
