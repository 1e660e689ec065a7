package wekapet.fast.j48;

import java.lang.reflect.Field;
import weka.classifiers.trees.j48.C45Split;
import weka.core.ContingencyTables;
import weka.core.Utils;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.NLogN;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Tally;
import wekapet.reflect.Reflection;

/** A split that C45Split would accept, scored as InfoGainSplitCrit and GainRatioSplitCrit do. */
public final class ColumnSplit {
  private static final Field BRANCHES = Reflection.field(C45Split.class, "m_numSubsets");
  private static final Field COMPLEXITY = Reflection.field(C45Split.class, "m_complexityIndex");
  private static final Field CANDIDATES = Reflection.field(C45Split.class, "m_index");
  private static final Field THRESHOLD = Reflection.field(C45Split.class, "m_splitPoint");
  private static final Field GAIN = Reflection.field(C45Split.class, "m_infoGain");
  private static final Field RATIO = Reflection.field(C45Split.class, "m_gainRatio");

  public final int column;
  public final int branches;
  final double gain;
  public double threshold = Double.MAX_VALUE;
  /** The last code in the table whose value is not above the threshold. */
  int lastLowCode;
  /** Null where whole weights let it be counted later, for the chosen split alone. */
  public Tally tally;

  private final double branchTerms;
  private final double known;
  private final double nodeWeight;
  private int candidates;

  /** {@code perBranch} and its sum {@code known} leave out the rows whose value is missing. */
  ColumnSplit(int column, double gain, double[] perBranch, double known, double nodeWeight) {
    this(column, gain, perBranch.length, sumOfTerms(perBranch), known, nodeWeight);
  }

  /** {@code branchTerms} is the sum of n ln n over the branches. */
  ColumnSplit(
      int column, double gain, int branches, double branchTerms, double known, double nodeWeight) {
    this.column = column;
    this.gain = gain;
    this.branches = branches;
    this.branchTerms = branchTerms;
    this.known = known;
    this.nodeWeight = nodeWeight;
    candidates = branches;
  }

  double ratio() {
    double terms = branchTerms + NLogN.ofWeight(nodeWeight - known);
    double entropy = (NLogN.ofWeight(nodeWeight) - terms) / ContingencyTables.log2;
    return Utils.eq(entropy, 0) ? 0 : gain / (entropy / nodeWeight);
  }

  private static double sumOfTerms(double[] weights) {
    double sum = 0;
    for (double weight : weights) {
      sum += NLogN.ofWeight(weight);
    }
    return sum;
  }

  /** The entropy of the classes, in bits, times their weight. */
  static double entropyBefore(double[] perClass, double total) {
    return (NLogN.ofWeight(total) - sumOfTerms(perClass)) / ContingencyTables.log2;
  }

  /** {@code terms} adds, branch by branch, n ln n of each class less that of the branch. */
  static double gain(double entropyBefore, double terms, double known, double nodeWeight) {
    double unknownRate = (nodeWeight - known) / nodeWeight;
    double saved = (1 - unknownRate) * (entropyBefore + terms / ContingencyTables.log2);
    return Utils.eq(saved, 0) ? 0 : saved / known;
  }

  /** Puts the threshold midway between the values of two codes. */
  void cutBetween(double[] values, int lowCode, int highCode, int candidates) {
    this.candidates = candidates;
    threshold = (values[highCode] + values[lowCode]) / 2;
    if (threshold == values[highCode]) {
      threshold = values[lowCode];
    }
    lastLowCode = highCode == lowCode + 1 ? lowCode : Columns.lastNotAbove(values, threshold);
  }

  public C45Split toWeka(Columns columns, SplitRules rules, Tally distribution) {
    C45Split split =
        new C45Split(columns.attribute(column), rules.minRows, nodeWeight, rules.correctForMdl);
    Reflection.set(split, BRANCHES, branches);
    Reflection.set(split, COMPLEXITY, branches);
    Reflection.set(split, CANDIDATES, candidates);
    Reflection.set(split, THRESHOLD, threshold);
    Reflection.set(split, GAIN, gain);
    Reflection.set(split, RATIO, ratio());
    split.setDistribution(distribution.toWeka());
    return split;
  }

  /** The branch of each row, or the number of branches where its value is missing. */
  public int[] branchesOf(RowSet rows) {
    return rows.branches(column, lastLowCode);
  }
}
