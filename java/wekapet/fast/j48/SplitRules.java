package wekapet.fast.j48;

import weka.core.Utils;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.NLogN;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Tally;

/** C45Split's search of one column, on rows in Weka's order, with any weights. */
public final class SplitRules {
  public final int minRows;
  final boolean correctForMdl;

  public SplitRules(int minRows, boolean correctForMdl) {
    this.minRows = minRows;
    this.correctForMdl = correctForMdl;
  }

  /** The least weight on each side of a threshold. */
  double leastSide(double known, int classes) {
    double least = 0.1 * known / classes;
    return Utils.smOrEq(least, minRows) ? minRows : Utils.gr(least, 25) ? 25 : least;
  }

  /** A threshold's gain, less the cost of naming it among the candidates. */
  double corrected(double gain, int candidates, double nodeWeight) {
    return correctForMdl ? gain - Utils.log2(candidates) / nodeWeight : gain;
  }

  /** Null if the column cannot be split on. */
  public ColumnSplit nominal(RowSet node, int column, double nodeWeight) {
    Columns columns = node.columns;
    int branches = columns.sizes[column];
    int[] codes = columns.codes[column];
    if (!hasTwoValues(node, codes, branches)) {
      return null;
    }
    Tally tally = new Tally(branches, columns.classes);
    for (int i = 0; i < node.size; i++) {
      int row = node.rows[i];
      if (codes[row] < branches) {
        tally.add(codes[row], columns.labels[row], node.weights[i]);
      }
    }
    int largeEnough = 0;
    for (double weight : tally.perBranch) {
      largeEnough += Utils.grOrEq(weight, minRows) ? 1 : 0;
    }
    if (largeEnough < 2) {
      return null;
    }
    double terms = 0;
    for (int branch = 0; branch < branches; branch++) {
      for (double weight : tally.table[branch]) {
        terms += NLogN.ofWeight(weight);
      }
      terms -= NLogN.ofWeight(tally.perBranch[branch]);
    }
    double before = ColumnSplit.entropyBefore(tally.perClass, tally.total);
    double gain = ColumnSplit.gain(before, terms, tally.total, nodeWeight);
    ColumnSplit split = new ColumnSplit(column, gain, tally.perBranch, tally.total, nodeWeight);
    split.tally = tally;
    return split;
  }

  private static boolean hasTwoValues(RowSet node, int[] codes, int missing) {
    int seen = missing;
    for (int row : node.rows) {
      if (codes[row] != seen && codes[row] != missing) {
        if (seen != missing) {
          return true;
        }
        seen = codes[row];
      }
    }
    return false;
  }

  /** Sorts the rows by the column, as Weka does. Null if the column cannot be split on. */
  public ColumnSplit numeric(RowSet node, int column, double nodeWeight) {
    node.sortBy(column);
    Columns columns = node.columns;
    int[] rows = node.rows;
    int[] codes = columns.codes[column];
    double[] values = columns.values[column];
    Sides sides = new Sides(columns.classes);
    int known = 0;
    for (; known < node.size && codes[rows[known]] < values.length; known++) {
      sides.high[columns.labels[rows[known]]] += node.weights[known];
      sides.highWeight += node.weights[known];
    }
    double total = sides.highWeight;
    double least = leastSide(total, columns.classes);
    if (Utils.sm(known, 2 * least)) {
      return null;
    }
    double before = ColumnSplit.entropyBefore(sides.high, total);
    // Rounding in the running sums, and the weights that count as none, can lift terms this far.
    double margin = 1e-12 * known * total + 1e-4 * (columns.classes + 1);
    double mostTerms = Double.NEGATIVE_INFINITY;
    double bestGain = 0;
    int bestCut = 0;
    int candidates = 0;
    for (int cut = 1; cut < known; cut++) {
      sides.moveDown(columns.labels[rows[cut - 1]], node.weights[cut - 1]);
      if (values[codes[rows[cut - 1]]] + Columns.LEAST_GAP < values[codes[rows[cut]]]
          && Utils.grOrEq(sides.lowWeight, least)
          && Utils.grOrEq(sides.highWeight, least)) {
        candidates++;
        if (sides.termsAtMost + margin < mostTerms) {
          continue;
        }
        double terms = sides.terms();
        mostTerms = Math.max(mostTerms, terms);
        double gain = ColumnSplit.gain(before, terms, total, nodeWeight);
        if (Utils.gr(gain, bestGain)) {
          bestGain = gain;
          bestCut = cut;
        }
      }
    }
    double gain = bestCut == 0 ? 0 : corrected(bestGain, candidates, nodeWeight);
    if (Utils.smOrEq(gain, 0)) {
      return null;
    }
    Tally tally = new Tally(2, columns.classes);
    for (int i = 0; i < known; i++) {
      tally.add(i < bestCut ? 0 : 1, columns.labels[rows[i]], node.weights[i]);
    }
    tally.total = tally.perBranch[0] + tally.perBranch[1];
    ColumnSplit split = new ColumnSplit(column, gain, tally.perBranch, tally.total, nodeWeight);
    split.cutBetween(values, codes[rows[bestCut - 1]], codes[rows[bestCut]], candidates);
    split.tally = tally;
    return split;
  }

  /** The classes on each side of a rising threshold. A logarithm is taken once per change. */
  private static final class Sides {
    final double[] low;
    final double[] high;
    double lowWeight;
    double highWeight;
    /** A bound on {@link #terms} that takes no logarithm, and so spares most thresholds theirs. */
    double termsAtMost = Double.POSITIVE_INFINITY;

    private final double[] lowTerms;
    private final double[] highTerms;
    private final boolean[] upToDate;

    Sides(int classes) {
      low = new double[classes];
      high = new double[classes];
      lowTerms = new double[classes];
      highTerms = new double[classes];
      upToDate = new boolean[classes];
    }

    void moveDown(int label, double weight) {
      high[label] -= weight;
      low[label] += weight;
      highWeight -= weight;
      lowWeight += weight;
      upToDate[label] = false;
      // The terms rise by the logarithm of this ratio for each unit of weight moved. The ratio is
      // greatest at the end of the move, and ln r is at most r - 1.
      double ratio = low[label] * highWeight / (lowWeight * high[label]);
      termsAtMost += high[label] > weight ? weight * (ratio - 1) : Double.POSITIVE_INFINITY;
    }

    double terms() {
      double terms = 0;
      for (int label = 0; label < low.length; label++) {
        if (!upToDate[label]) {
          lowTerms[label] = NLogN.ofWeight(low[label]);
          highTerms[label] = NLogN.ofWeight(high[label]);
          upToDate[label] = true;
        }
        terms += lowTerms[label];
      }
      terms -= NLogN.ofWeight(lowWeight);
      for (double term : highTerms) {
        terms += term;
      }
      termsAtMost = terms - NLogN.ofWeight(highWeight);
      return termsAtMost;
    }
  }
}
