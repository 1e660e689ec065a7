package wekapet.fast.rows;

import java.util.Arrays;
import weka.core.ContingencyTables;

/** n ln n, with the bits of Weka's ContingencyTables.lnFunc. */
public final class NLogN {
  private static volatile double[] table = new double[0];

  private NLogN() {}

  /** A table for every whole number up to {@code largest} at least. */
  public static double[] upTo(int largest) {
    double[] known = table;
    if (largest >= known.length) {
      int from = known.length;
      known = Arrays.copyOf(known, largest + largest / 4 + 1);
      for (int count = from; count < known.length; count++) {
        known[count] = ContingencyTables.lnFunc(count);
      }
      table = known;
    }
    return known;
  }

  /** As J48's EntropyBasedSplitCrit has it, where a tiny weight counts as none. */
  public static double ofWeight(double weight) {
    return weight < 1e-6 ? 0 : ContingencyTables.lnFunc(weight);
  }
}
