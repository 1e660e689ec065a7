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
 * A column that is mostly one value lists only the other rows.
 */
final class SortedColumns {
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

  /** Only its weight shows that a common value occurs, and that weight must fit in an entry. */
  private boolean leavesOutCommon;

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

  private int commonCode(int at) {
    return leavesOutCommon ? columns.commonCodes[columns.numeric[at]] : Columns.NO_CODE;
  }

  private int label(long entry) {
    return (int) ((entry & (1L << rowShift) - 1) >>> labelShift);
  }

  private int row(long entry) {
    return (int) ((entry & (1L << codeShift) - 1) >>> rowShift);
  }

  /**
   * Sorts the rows of a subtree's root, and returns the start and the end of their range in each
   * column in turn, or null if a weight is too large for an entry.
   */
  int[] load(RowSet node, int total) {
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
    spare = spare.length < size ? new long[size] : spare;
    leavesOutCommon = bitsOf(total) <= labelShift;
    for (int i = 0; i < size; i++) {
      int row = rows[i];
      if (bitsOf(scratch[row]) > labelShift) {
        return null;
      }
      leavesOutCommon &= scratch[row] > 0;
      spare[i] = (long) row << rowShift | (long) columns.labels[row] << labelShift | scratch[row];
    }
    int[] ranges = new int[2 * entries.length];
    long[] unsorted = new long[size];
    for (int at = 0; at < entries.length; at++) {
      ranges[2 * at + 1] = sort(at, size, unsorted);
    }
    return ranges;
  }

  /** {@link #spare} holds all of each row's entry but the code. Returns how many are listed. */
  private int sort(int at, int size, long[] unsorted) {
    int[] codes = columns.codes[columns.numeric[at]];
    int common = commonCode(at);
    int count = 0;
    for (int i = 0; i < size; i++) {
      int code = codes[row(spare[i])];
      unsorted[count] = (long) code << codeShift | spare[i];
      count += (code - common | common - code) >>> 31;
    }
    int lastCode = columns.sizes[columns.numeric[at]] - 1;
    long[] sorted = sorter.sorted(unsorted, count, codeShift, 0, lastCode);
    entries[at] = entries[at].length < count ? new long[count] : entries[at];
    System.arraycopy(sorted, 0, entries[at], 0, count);
    return count;
  }

  /** Enters each numeric column's split, or null, in {@code splits}. */
  void search(int[] ranges, int rowCount, Tally classes, SplitRules rules, ColumnSplit[] splits) {
    double leastSide = rules.leastSide(classes.total, columns.classes);
    int least = (int) leastSide;
    least += Utils.grOrEq(least, leastSide) ? 0 : 1;
    int[] present = classes.presentClasses();
    for (int at = 0; at < entries.length; at++) {
      long[] sorted = entries[at];
      int from = ranges[2 * at];
      int to = ranges[2 * at + 1];
      if (commonCode(at) != Columns.NO_CODE && from < to) {
        to = withCommonValue(sorted, from, to, commonCode(at), classes);
        from = 0;
        sorted = spare;
      }
      boolean varies = from < to && code(sorted[from]) != code(sorted[to - 1]);
      splits[columns.numeric[at]] =
          varies && !Utils.sm(rowCount, 2 * leastSide)
              ? bestThreshold(columns.numeric[at], sorted, from, to, least, classes, present, rules)
              : null;
    }
  }

  /** Copies a range to {@link #spare}, adds what is left of each class, and returns the end. */
  private int withCommonValue(long[] sorted, int from, int to, int common, Tally classes) {
    Arrays.fill(low, 0);
    for (int i = from; i < to; i++) {
      low[label(sorted[i])] += weight(sorted[i]);
    }
    int size = 0;
    while (from < to && code(sorted[from]) < common) {
      spare[size++] = sorted[from++];
    }
    for (int label = 0; label < low.length; label++) {
      int left = (int) classes.perClass[label] - low[label];
      if (left > 0) {
        spare[size++] = (long) common << codeShift | (long) label << labelShift | left;
      }
    }
    System.arraycopy(sorted, from, spare, size, to - from);
    return size + to - from;
  }

  /**
   * Scans the thresholds with an incremental entropy, and recomputes it in Weka's order only where
   * one may be the best so far. Weka demands 1e-6 more gain, which far exceeds the rounding error.
   */
  private ColumnSplit bestThreshold(
      int column, long[] sorted, int from, int to, int least, Tally classes, int[] present,
      SplitRules rules) {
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
      int label = label(entry);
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

  /** Partitions a node's ranges by branch, stably, and returns those of each branch. */
  int[][] divide(int[] ranges, RowSet node, int[] branchOf, int branches) {
    for (int i = 0; i < node.size; i++) {
      int row = node.rows[i];
      int word = row / Integer.SIZE;
      scratch[row] = branchOf[i];
      goesHigh[word] = goesHigh[word] & ~(1 << row) | (branchOf[i] & 1) << row;
    }
    int[][] parts = new int[branches][];
    Arrays.setAll(parts, branch -> ranges.clone());
    for (int at = 0; at < entries.length; at++) {
      long[] sorted = entries[at];
      int from = ranges[2 * at];
      int to = ranges[2 * at + 1];
      if (branches == 2) {
        parts[0][2 * at + 1] = parts[1][2 * at] = partitionInTwo(sorted, from, to);
        continue;
      }
      int[] counts = new int[branches];
      for (int i = from; i < to; i++) {
        counts[scratch[row(sorted[i])]]++;
      }
      for (int branch = 0, start = from; branch < branches; start += counts[branch++]) {
        parts[branch][2 * at] = parts[branch][2 * at + 1] = start;
      }
      for (int i = from; i < to; i++) {
        spare[parts[scratch[row(sorted[i])]][2 * at + 1]++] = sorted[i];
      }
      System.arraycopy(spare, from, sorted, from, to - from);
    }
    return parts;
  }

  /** Returns where the high branch starts. */
  private int partitionInTwo(long[] sorted, int from, int to) {
    long[] moved = spare;
    int highs = 0;
    for (int i = from; i < to; i++) {
      long entry = sorted[i];
      int row = row(entry);
      int branch = goesHigh[row >>> 5] >>> row & 1;
      sorted[i - highs] = entry;
      moved[highs] = entry;
      highs += branch;
    }
    System.arraycopy(moved, 0, sorted, to - highs, highs);
    return to - highs;
  }
}
