package wekapet.fast.j48;

import static wekapet.fast.rows.RadixSorter.bitsOf;

import java.util.Arrays;
import weka.core.ContingencyTables;
import weka.core.Utils;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.NLogN;
import wekapet.fast.rows.RadixSorter;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Tally;

/**
 * C45Split's threshold search on presorted numeric columns, as in SLIQ's attribute lists. Columns
 * are sorted once per subtree, which needs integer weights and no missing value, so that the order
 * of ties cannot matter. A node is one range of each column, and a row's duplicates are one entry.
 */
final class SortedColumns {
  static final int UNSORTED = -1;

  private final Columns columns;
  private final RadixSorter sorter = new RadixSorter();
  /**
   * For each numeric column. An entry packs the code, row, class and weight, from the high bits
   * down, so that a scan is sequential and avoids cache misses.
   */
  private final long[][] entries;

  private final int codeShift;
  private final int rowShift;
  private final int labelShift;
  /** By row: the weight while rows are loaded, and the branch while they are partitioned. */
  private final int[] scratch;
  /** A bit for each row, which stays in the cache where {@link #scratch} would not. */
  private final int[] goesHigh;

  /** The class counts on each side of the threshold. */
  private final int[] low;

  private final int[] high;
  private int lowWeight;
  /** The sum of n ln n over both sides' counts, updated incrementally and so approximate. */
  private double incrementalTerms;

  private long[] spare = new long[0];

  SortedColumns(Columns columns) {
    this.columns = columns;
    entries = new long[columns.numeric.length][0];
    codeShift = Long.SIZE - 1 - bitsOf(columns.height);
    rowShift = codeShift - bitsOf(columns.height);
    labelShift = Math.min(rowShift - bitsOf(columns.classes), Integer.SIZE - 2);
    scratch = new int[columns.height];
    goesHigh = new int[columns.height / Integer.SIZE + 1];
    low = new int[columns.classes];
    high = new int[columns.classes];
  }

  private int code(long entry) {
    return (int) (entry >>> codeShift);
  }

  private int weight(long entry) {
    return (int) entry & (1 << labelShift) - 1;
  }

  private int row(long entry) {
    return (int) ((entry & (1L << codeShift) - 1) >>> rowShift);
  }

  /**
   * Sorts the rows of a subtree's root, and returns the end of their range, which starts at 0. It
   * is {@link #UNSORTED} if a weight is too large for an entry.
   */
  int load(RowSet node) {
    for (int row : node.rows) {
      scratch[row] = -1;
    }
    int[] rows = new int[node.size];
    int size = 0;
    for (int i = 0; i < node.size; i++) {
      int row = node.rows[i];
      if (scratch[row] < 0) {
        scratch[row] = 0;
        rows[size++] = row;
      }
      scratch[row] += (int) node.weights[i];
    }
    if (spare.length < size) {
      spare = new long[size];
      Arrays.setAll(entries, i -> new long[spare.length]);
    }
    for (int i = 0; i < size; i++) {
      int row = rows[i];
      if (bitsOf(scratch[row]) > labelShift) {
        return UNSORTED;
      }
      spare[i] = (long) row << rowShift | (long) columns.labels[row] << labelShift | scratch[row];
    }
    for (int i = 0; i < entries.length; i++) {
      sort(columns.numeric[i], rows, size, entries[i]);
    }
    return size;
  }

  /** {@link #spare} holds all of each row's entry but the code. */
  private void sort(int column, int[] rows, int size, long[] into) {
    int[] codes = columns.codes[column];
    for (int i = 0; i < size; i++) {
      into[i] = (long) codes[rows[i]] << codeShift | spare[i];
    }
    long[] sorted = sorter.sorted(into, size, codeShift, 0, columns.sizes[column] - 1);
    System.arraycopy(sorted, 0, into, 0, size);
  }

  /** Enters each numeric column's split, or null, in {@code splits}. */
  void search(
      int from, int to, int rowCount, Tally classes, SplitRules rules, ColumnSplit[] splits) {
    double leastSide = rules.leastSide(classes.total, columns.classes);
    int least = (int) leastSide;
    least += Utils.grOrEq(least, leastSide) ? 0 : 1;
    int[] present = classes.presentClasses();
    for (int i = 0; i < entries.length; i++) {
      boolean varies = code(entries[i][from]) != code(entries[i][to - 1]);
      splits[columns.numeric[i]] =
          varies && !Utils.sm(rowCount, 2 * leastSide)
              ? bestThreshold(i, from, to, least, classes, present, rules)
              : null;
    }
  }

  /**
   * Scans the thresholds with an incremental entropy, and recomputes it in Weka's order only where
   * one may be the best so far. Weka demands 1e-6 more gain, which far exceeds the rounding error.
   */
  private ColumnSplit bestThreshold(
      int at, int from, int to, int least, Tally classes, int[] present, SplitRules rules) {
    int column = columns.numeric[at];
    long[] sorted = entries[at];
    int total = (int) classes.total;
    double[] nLogN = NLogN.upTo(total);
    int firstCut = from;
    for (int below = 0; below < least && firstCut < to; ) {
      below += weight(sorted[firstCut++]);
    }
    int lastCut = to;
    for (int above = 0; above < least && lastCut > from; ) {
      above += weight(sorted[--lastCut]);
    }
    incrementalTerms = 0;
    lowWeight = 0;
    for (int label = 0; label < low.length; label++) {
      low[label] = 0;
      high[label] = (int) classes.perClass[label];
      incrementalTerms += nLogN[high[label]];
    }
    double entropyBefore = (nLogN[total] - incrementalTerms) / ContingencyTables.log2;
    double[] values = columns.values[column];
    double bestGain = 0;
    int bestCut = 0;
    int bestLow = 0;
    for (int cut = from; ; ) {
      double toBeat = termsToGain(bestGain + Utils.SMALL / 2, entropyBefore, total);
      cut = nextPromisingCut(sorted, cut, lastCut, nLogN, total, toBeat);
      if (cut > lastCut) {
        break;
      }
      if (cut >= firstCut && countCandidates(column, sorted, cut, cut, 1) == 1) {
        double gain = ColumnSplit.gain(entropyBefore, terms(present, nLogN, total), total, total);
        if (Utils.gr(gain, bestGain)) {
          bestGain = gain;
          bestCut = cut;
          bestLow = lowWeight;
        }
      }
    }
    if (bestCut == 0) {
      return null;
    }
    // The MDL penalty is log2 of the candidates, so counting stops once it would cancel the gain.
    double bits = rules.correctForMdl ? bestGain * total : Integer.SIZE;
    int maxCandidates = bits < Integer.SIZE - 3 ? 2 << (int) bits : Integer.MAX_VALUE;
    int candidates = countCandidates(column, sorted, firstCut, lastCut, maxCandidates);
    double gain = rules.corrected(bestGain, candidates, total);
    if (Utils.smOrEq(gain, 0)) {
      return null;
    }
    double[] perBranch = {bestLow, total - bestLow};
    ColumnSplit split = new ColumnSplit(column, gain, perBranch, total, total);
    split.cutBetween(values, code(sorted[bestCut - 1]), code(sorted[bestCut]), candidates);
    return split;
  }

  /** Moves entries to the low side up to the next promising cut, or returns one past the last. */
  private int nextPromisingCut(
      long[] sorted, int cut, int lastCut, double[] nLogN, int total, double toBeat) {
    double sum = incrementalTerms;
    int below = lowWeight;
    for (; cut < lastCut; cut++) {
      long entry = sorted[cut];
      int label = (int) ((entry & (1L << rowShift) - 1) >>> labelShift);
      int weight = weight(entry);
      int wasLow = low[label];
      int wasHigh = high[label];
      low[label] = wasLow + weight;
      high[label] = wasHigh - weight;
      sum += nLogN[wasLow + weight] - nLogN[wasLow] + (nLogN[wasHigh - weight] - nLogN[wasHigh]);
      below += weight;
      if (sum - nLogN[below] - nLogN[total - below] > toBeat
          && code(entry) != code(sorted[cut + 1])) {
        break;
      }
    }
    incrementalTerms = sum;
    lowWeight = below;
    return cut + 1;
  }

  /** How many of these cuts lie between values that are far enough apart, up to a limit. */
  private int countCandidates(int column, long[] sorted, int firstCut, int lastCut, int limit) {
    int[] leastSteps = columns.leastSteps[column];
    int safeStep = columns.safeSteps[column];
    int count = 0;
    int code = code(sorted[firstCut - 1]);
    for (int cut = firstCut; cut <= lastCut && count < limit; cut++) {
      // Branchless, to avoid mispredictions on ties and close values.
      int step = code(sorted[cut]) - code;
      count += leastSteps[code & step - safeStep >> 31] - 1 - step >>> 31;
      code += step;
    }
    return count;
  }

  private static double termsToGain(double gain, double entropyBefore, int total) {
    return (gain * total - entropyBefore) * ContingencyTables.log2;
  }

  private double terms(int[] present, double[] nLogN, int total) {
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

  /** Partitions a node's range by branch, stably, and returns where each starts, then the end. */
  int[] divide(int from, int to, RowSet node, int[] branchOf, int branches) {
    for (int i = 0; i < node.size; i++) {
      int row = node.rows[i];
      int word = row / Integer.SIZE;
      scratch[row] = branchOf[i];
      goesHigh[word] = goesHigh[word] & ~(1 << row) | (branchOf[i] & 1) << row;
    }
    int[] starts = new int[branches + 1];
    for (int i = from; i < to; i++) {
      starts[scratch[row(entries[0][i])] + 1]++;
    }
    starts[0] = from;
    for (int branch = 0; branch < branches; branch++) {
      starts[branch + 1] += starts[branch];
    }
    for (long[] sorted : entries) {
      if (branches == 2) {
        partitionInTwo(sorted, from, to);
        continue;
      }
      int[] next = starts.clone();
      for (int i = from; i < to; i++) {
        spare[next[scratch[row(sorted[i])]]++] = sorted[i];
      }
      System.arraycopy(spare, from, sorted, from, to - from);
    }
    return starts;
  }

  private void partitionInTwo(long[] sorted, int from, int to) {
    long[] moved = spare;
    int kept = from;
    int highs = 0;
    for (int i = from; i < to; i++) {
      long entry = sorted[i];
      int row = row(entry);
      int branch = goesHigh[row >>> 5] >>> row & 1;
      sorted[kept] = entry;
      moved[highs] = entry;
      kept += 1 - branch;
      highs += branch;
    }
    System.arraycopy(moved, 0, sorted, kept, highs);
  }
}
