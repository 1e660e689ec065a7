package wekapet.fast;

import java.util.Arrays;
import weka.core.ContingencyTables;
import weka.core.Utils;

/**
 * C45Split's search of numeric columns that are sorted once for a whole subtree. That needs whole
 * weights and no missing value, so that the order of ties can matter nowhere in it. The rows of a
 * node are one range of each column, and the copies of a row are one entry.
 */
final class SortedColumns {
  private static final int MOST_CODES_PER_ROW_TO_COUNT = 16;

  private final Columns columns;
  private final int[] weightOf;
  private final int[] branchOf;
  /** For each numeric column, its code and the row, as {@link TieOrder#entry} joins them. */
  private final long[][] entries;
  /** For each numeric column, how far apart two codes can be whose values are too close to cut. */
  private final int[] closeCodes;

  private final int[] low;
  private final int[] high;
  private long[] spare = new long[0];

  SortedColumns(Columns columns) {
    this.columns = columns;
    weightOf = new int[columns.height];
    branchOf = new int[columns.height];
    entries = new long[columns.numeric.length][0];
    closeCodes = new int[entries.length];
    Arrays.setAll(closeCodes, i -> closeCodes(columns.values[columns.numeric[i]]));
    low = new int[columns.classes];
    high = new int[columns.classes];
  }

  private static int closeCodes(double[] values) {
    int most = 0;
    for (int code = 1; code < values.length; code++) {
      if (!(values[code - most - 1] + SplitRules.LEAST_GAP < values[code])) {
        most++;
      }
    }
    return most;
  }

  /** Sorts the rows of a subtree's root, and returns the end of their range, which starts at 0. */
  int load(RowSet node) {
    for (int row : node.rows) {
      weightOf[row] = -1;
    }
    int[] rows = new int[node.size];
    int size = 0;
    for (int i = 0; i < node.size; i++) {
      int row = node.rows[i];
      if (weightOf[row] < 0) {
        weightOf[row] = 0;
        rows[size++] = row;
      }
      weightOf[row] += (int) node.weights[i];
    }
    if (spare.length < size) {
      spare = new long[size];
      Arrays.setAll(entries, i -> new long[spare.length]);
    }
    for (int i = 0; i < entries.length; i++) {
      sort(columns.numeric[i], rows, size, entries[i]);
    }
    return size;
  }

  private void sort(int column, int[] rows, int size, long[] into) {
    int[] codes = columns.codes[column];
    if (columns.sizes[column] / MOST_CODES_PER_ROW_TO_COUNT > size) {
      for (int i = 0; i < size; i++) {
        into[i] = TieOrder.entry(codes[rows[i]], rows[i]);
      }
      Arrays.sort(into, 0, size);
      return;
    }
    int[] starts = new int[columns.sizes[column] + 1];
    for (int i = 0; i < size; i++) {
      starts[codes[rows[i]] + 1]++;
    }
    for (int code = 1; code < starts.length; code++) {
      starts[code] += starts[code - 1];
    }
    for (int i = 0; i < size; i++) {
      int code = codes[rows[i]];
      into[starts[code]++] = TieOrder.entry(code, rows[i]);
    }
  }

  /** Enters each numeric column's split, or null, in {@code splits}. */
  void search(
      int from, int to, int rowCount, Tally classes, SplitRules rules, ColumnSplit[] splits) {
    double leastSide = rules.leastSide(classes.total, columns.classes);
    int least = (int) leastSide;
    least += Utils.grOrEq(least, leastSide) ? 0 : 1;
    int[] present = classes.presentClasses();
    for (int i = 0; i < entries.length; i++) {
      boolean varies = TieOrder.key(entries[i][from]) != TieOrder.key(entries[i][to - 1]);
      splits[columns.numeric[i]] =
          varies && !Utils.sm(rowCount, 2 * leastSide)
              ? scan(i, from, to, least, classes, present, rules)
              : null;
    }
  }

  /**
   * Keeps a running sum of the entropy's terms, and uses Weka's own sum only where a threshold may
   * be the best so far. To be that it must gain 1e-6 more, far above the running sum's rounding.
   */
  private ColumnSplit scan(
      int at, int from, int to, int least, Tally classes, int[] present, SplitRules rules) {
    long[] sorted = entries[at];
    double[] values = columns.values[columns.numeric[at]];
    int close = closeCodes[at];
    int[] labels = columns.labels;
    int total = (int) classes.total;
    double[] nLogN = NLogN.upTo(total);
    double running = 0;
    for (int label = 0; label < low.length; label++) {
      low[label] = 0;
      high[label] = (int) classes.perClass[label];
      running += nLogN[high[label]];
    }
    double before = (nLogN[total] - running) / ContingencyTables.log2;
    double bestGain = 0;
    double toBeat = termsToGain(Utils.SMALL / 2, before, total);
    int bestCut = 0;
    int bestLow = 0;
    int candidates = 0;
    int lowWeight = 0;
    for (int cut = from + 1; cut < to; cut++) {
      int row = (int) sorted[cut - 1];
      int label = labels[row];
      int weight = weightOf[row];
      int wasLow = low[label];
      int wasHigh = high[label];
      low[label] = wasLow + weight;
      high[label] = wasHigh - weight;
      running +=
          (nLogN[wasLow + weight] - nLogN[wasLow]) + (nLogN[wasHigh - weight] - nLogN[wasHigh]);
      lowWeight += weight;
      int code = TieOrder.key(sorted[cut - 1]);
      int next = TieOrder.key(sorted[cut]);
      if (next - code <= close && !(values[code] + SplitRules.LEAST_GAP < values[next])
          || lowWeight < least
          || total - lowWeight < least) {
        continue;
      }
      candidates++;
      if (running - nLogN[lowWeight] - nLogN[total - lowWeight] > toBeat) {
        double gain = ColumnSplit.gain(before, terms(present, nLogN, lowWeight, total), total, total);
        if (Utils.gr(gain, bestGain)) {
          bestGain = gain;
          bestCut = cut;
          bestLow = lowWeight;
          toBeat = termsToGain(gain + Utils.SMALL / 2, before, total);
        }
      }
    }
    double gain = bestCut == 0 ? 0 : rules.corrected(bestGain, candidates, total);
    if (Utils.smOrEq(gain, 0)) {
      return null;
    }
    double[] perBranch = {bestLow, total - bestLow};
    ColumnSplit split = new ColumnSplit(columns.numeric[at], gain, perBranch, total, total);
    int lowCode = TieOrder.key(sorted[bestCut - 1]);
    split.cutBetween(values, lowCode, TieOrder.key(sorted[bestCut]), candidates);
    return split;
  }

  private static double termsToGain(double gain, double before, int total) {
    return (gain * total - before) * ContingencyTables.log2;
  }

  private double terms(int[] present, double[] nLogN, int lowWeight, int total) {
    double terms = 0;
    for (int label : present) {
      terms += nLogN[low[label]];
    }
    terms -= nLogN[lowWeight];
    for (int label : present) {
      terms += nLogN[high[label]];
    }
    return terms - nLogN[total - lowWeight];
  }

  /** Deals a node's range out to its branches, and returns where each starts, then the end. */
  int[] divide(int from, int to, RowSet node, int[] branches, int branchCount) {
    for (int i = 0; i < node.size; i++) {
      branchOf[node.rows[i]] = branches[i];
    }
    int[] starts = new int[branchCount + 1];
    for (int i = from; i < to; i++) {
      starts[branchOf[(int) entries[0][i]] + 1]++;
    }
    starts[0] = from;
    for (int branch = 0; branch < branchCount; branch++) {
      starts[branch + 1] += starts[branch];
    }
    for (long[] sorted : entries) {
      if (branchCount == 2) {
        divideInTwo(sorted, from, to);
        continue;
      }
      int[] next = starts.clone();
      for (int i = from; i < to; i++) {
        spare[next[branchOf[(int) sorted[i]]]++] = sorted[i];
      }
      System.arraycopy(spare, from, sorted, from, to - from);
    }
    return starts;
  }

  private void divideInTwo(long[] sorted, int from, int to) {
    long[] moved = spare;
    int kept = from;
    int highs = 0;
    for (int i = from; i < to; i++) {
      long entry = sorted[i];
      int branch = branchOf[(int) entry];
      sorted[kept] = entry;
      moved[highs] = entry;
      kept += 1 - branch;
      highs += branch;
    }
    System.arraycopy(moved, 0, sorted, kept, highs);
  }
}
