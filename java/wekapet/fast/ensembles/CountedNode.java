package wekapet.fast.ensembles;

import weka.core.ContingencyTables;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.NLogN;
import wekapet.fast.rows.RadixSorter;
import wekapet.fast.rows.RowSet;

/**
 * A RandomTree node whose rows have whole weights and no missing value. Its sums are exact, so the
 * order of the rows can matter nowhere below it, and every logarithm comes from a table.
 */
final class CountedNode extends RandomNode {
  private static final int LABEL_SHIFT = 16;
  private static final int MOST_WEIGHT = (1 << LABEL_SHIFT) - 1;
  private static final long LOW_HALF = 0xFFFFFFFFL;

  /** The arrays that the nodes of a subtree use in turn. */
  static final class Workspace {
    final Columns columns;
    final int[] low;
    /** The weight of each class at the node that is being searched. */
    final int[] counts;
    /** The classes that have weight there, their weights, and each class's place among them. */
    final int[] present;

    final int[] presentCounts;
    final int[] placeOf;
    final ValueCounts byValue;
    final int[] table;
    final RadixSorter sorter = new RadixSorter();
    /** From the top, a row's number, class and weight. The rows of a node are one range. */
    long[] rows = {};
    /** As {@link #rows} for one node, with a column's code in place of the row's number. */
    long[] entries;

    double[] scores;
    double[] nLogN;

    Workspace(Columns columns) {
      this.columns = columns;
      low = new int[columns.classes];
      counts = new int[columns.classes];
      present = new int[columns.classes];
      presentCounts = new int[columns.classes];
      placeOf = new int[columns.classes];
      byValue = new ValueCounts(columns.classes);
      table = new int[Math.multiplyExact(columns.mostLabels(), columns.classes)];
    }
  }

  private final Workspace work;
  private final int from;
  private final int to;
  /** The weight of each class. It can differ from the parent's figure only by rounding. */
  private final double[] exactClasses;

  private int total;
  private int presentCount;
  /** The sum of n ln n over the classes. */
  private double classTerms;

  private double entropy;

  private CountedNode(Workspace work, int from, int to, double[] exactClasses, double[] classes) {
    super(classes);
    this.work = work;
    this.from = from;
    this.to = to;
    this.exactClasses = exactClasses;
  }

  /** Null unless the rows suit. The workspace's last subtree must be finished. */
  static CountedNode of(Workspace work, RowSet node, double[] classes) {
    if (classes.length > Short.MAX_VALUE || node.hasMissingValues() || !node.hasWholeWeights()) {
      return null;
    }
    if (work.rows.length < node.size) {
      work.rows = new long[node.size + node.size / 8];
      work.entries = new long[work.rows.length];
      work.scores = new double[work.rows.length];
    }
    double[] counts = new double[classes.length];
    int total = 0;
    for (int i = 0; i < node.size; i++) {
      int label = work.columns.labels[node.rows[i]];
      int weight = (int) node.weights[i];
      if (weight > MOST_WEIGHT) {
        return null;
      }
      work.rows[i] = (long) node.rows[i] << Integer.SIZE | label << LABEL_SHIFT | weight;
      counts[label] += weight;
      total += weight;
    }
    work.nLogN = NLogN.upTo(total);
    return new CountedNode(work, 0, node.size, counts, classes);
  }

  private static int high(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }

  private static int label(long entry) {
    return (int) entry >>> LABEL_SHIFT;
  }

  private static int weight(long entry) {
    return (int) entry & MOST_WEIGHT;
  }

  @Override
  RandomNode prepared(Workspace counting) {
    for (int label = 0; label < exactClasses.length; label++) {
      int count = (int) exactClasses[label];
      work.counts[label] = count;
      work.low[label] = 0;
      work.placeOf[label] = presentCount;
      work.present[presentCount] = label;
      work.presentCounts[presentCount] = count;
      presentCount += -count >>> 31;
      total += count;
    }
    for (int place = 0; place < presentCount; place++) {
      classTerms += work.nLogN[work.presentCounts[place]];
    }
    entropy = (work.nLogN[total] - classTerms) / (total * ContingencyTables.log2);
    return this;
  }

  @Override
  double gain(int column, double toBeat) {
    if (total == 0) {
      return 0;
    }
    if (!work.columns.isNumeric(column)) {
      return nominalGain(column);
    }
    // This is more than all the roundings of a running sum and of Weka's together.
    double roundingBound = 2e-15 * (to - from + 64) * (work.nLogN[total] + total);
    double leastTerms = (toBeat - entropy) * total * ContingencyTables.log2 - roundingBound;
    return ValueCounts.pay(work.columns.sizes[column], presentCount, to - from)
        ? gainByCounting(column, leastTerms)
        : gainBySorting(column, leastTerms, roundingBound);
  }

  /** {@code terms} adds, branch by branch, n ln n of each class less that of the branch. */
  double gainOf(double terms) {
    return entropy - -terms / (total * ContingencyTables.log2);
  }

  private double nominalGain(int column) {
    int[] codes = work.columns.codes[column];
    int[] table = work.table;
    long[] rows = work.rows;
    int values = work.columns.sizes[column];
    for (int i = from; i < to; i++) {
      table[label(rows[i]) * values + codes[high(rows[i])]] += weight(rows[i]);
    }
    double[] nLogN = work.nLogN;
    double terms = 0;
    for (int code = 0; code < values; code++) {
      int branch = 0;
      for (int i = 0; i < presentCount; i++) {
        int cell = work.present[i] * values + code;
        terms += nLogN[table[cell]];
        branch += table[cell];
        table[cell] = 0;
      }
      terms -= nLogN[branch];
    }
    return gainOf(terms);
  }

  private double gainByCounting(int column, double leastTerms) {
    ValueCounts byValue = work.byValue;
    int[] codes = work.columns.codes[column];
    int[] placeOf = work.placeOf;
    long[] rows = work.rows;
    byValue.start(work.columns.sizes[column], presentCount);
    for (int i = from; i < to; i++) {
      byValue.add(codes[high(rows[i])], placeOf[label(rows[i])], weight(rows[i]));
    }
    double gain = byValue.search(this, work.presentCounts, total, work.nLogN, leastTerms);
    lastLow = byValue.bestLow;
    lastHigh = byValue.bestHigh;
    return gain;
  }

  /** Scores each threshold by a running sum, and by Weka's own sum where it may be the best. */
  private double gainBySorting(int column, double leastTerms, double roundingBound) {
    int[] codes = work.columns.codes[column];
    long[] rows = work.rows;
    long[] entries = work.entries;
    int size = to - from;
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (int i = 0; i < size; i++) {
      long row = rows[from + i];
      int code = codes[high(row)];
      entries[i] = (long) code << Integer.SIZE | row & LOW_HALF;
      least = Math.min(least, code);
      most = Math.max(most, code);
    }
    if (least == most) {
      return 0;
    }
    long[] sorted = work.sorter.sorted(entries, size, Integer.SIZE, least, most);
    double highest = scoreThresholds(sorted, size);
    return highest < leastTerms ? 0 : bestThreshold(sorted, size, highest - roundingBound);
  }

  /** Notes roughly the terms that a threshold after each entry leaves, and returns the highest. */
  private double scoreThresholds(long[] sorted, int size) {
    int[] low = emptyLowSide();
    double[] nLogN = work.nLogN;
    int[] counts = work.counts;
    double[] scores = work.scores;
    double running = classTerms;
    double highest = Double.NEGATIVE_INFINITY;
    int below = 0;
    for (int i = 0; i < size - 1; i++) {
      int label = label(sorted[i]);
      int weight = weight(sorted[i]);
      int wasLow = low[label];
      int wasHigh = counts[label] - wasLow;
      low[label] = wasLow + weight;
      running +=
          nLogN[wasLow + weight] - nLogN[wasLow] + (nLogN[wasHigh - weight] - nLogN[wasHigh]);
      below += weight;
      double score = running - nLogN[below] - nLogN[total - below];
      scores[i] = score;
      if (high(sorted[i]) != high(sorted[i + 1])) {
        highest = score > highest ? score : highest;
      }
    }
    return highest;
  }

  private double bestThreshold(long[] sorted, int size, double leastScore) {
    int[] low = emptyLowSide();
    double[] scores = work.scores;
    double best = -Double.MAX_VALUE;
    for (int i = 0, moved = 0; i < size - 1; i++) {
      if (scores[i] >= leastScore && high(sorted[i]) != high(sorted[i + 1])) {
        for (; moved <= i; moved++) {
          low[label(sorted[moved])] += weight(sorted[moved]);
        }
        double gain = gainOf(termsOfSides(low));
        if (gain > best) {
          best = gain;
          lastLow = high(sorted[i]);
          lastHigh = high(sorted[i + 1]);
        }
      }
    }
    return best;
  }

  private int[] emptyLowSide() {
    for (int i = 0; i < presentCount; i++) {
      work.low[work.present[i]] = 0;
    }
    return work.low;
  }

  private double termsOfSides(int[] low) {
    double[] nLogN = work.nLogN;
    double terms = 0;
    int below = 0;
    for (int i = 0; i < presentCount; i++) {
      terms += nLogN[low[work.present[i]]];
      below += low[work.present[i]];
    }
    terms -= nLogN[below];
    for (int i = 0; i < presentCount; i++) {
      terms += nLogN[work.presentCounts[i] - low[work.present[i]]];
    }
    return terms - nLogN[total - below];
  }

  @Override
  RandomNode[] divide(int column) {
    int[] starts =
        work.columns.isNumeric(column) ? partitionInTwo(column) : partitionByValue(column);
    RandomNode[] parts = new RandomNode[starts.length - 1];
    shares = new double[parts.length];
    emptyLowSide();
    for (int branch = 0; branch < parts.length; branch++) {
      if (starts[branch] == starts[branch + 1]) {
        continue;
      }
      double[] own = new double[exactClasses.length];
      int sum = 0;
      for (int i = starts[branch]; i < starts[branch + 1]; i++) {
        work.low[label(work.rows[i])] += weight(work.rows[i]);
      }
      for (int place = 0; place < presentCount; place++) {
        int label = work.present[place];
        own[label] = work.low[label];
        sum += work.low[label];
        work.low[label] = 0;
      }
      shares[branch] = (double) sum / total;
      parts[branch] = new CountedNode(work, starts[branch], starts[branch + 1], own, own);
    }
    return parts;
  }

  /** Moves each branch's rows together, and returns where each starts, then the end. */
  private int[] partitionInTwo(int column) {
    int[] codes = work.columns.codes[column];
    long[] rows = work.rows;
    long[] moved = work.entries;
    int kept = from;
    int highs = 0;
    for (int i = from; i < to; i++) {
      long row = rows[i];
      int branch = bestLow - codes[high(row)] >>> 31;
      rows[kept] = row;
      moved[highs] = row;
      kept += 1 - branch;
      highs += branch;
    }
    System.arraycopy(moved, 0, rows, kept, highs);
    return new int[] {from, kept, to};
  }

  private int[] partitionByValue(int column) {
    int[] codes = work.columns.codes[column];
    long[] rows = work.rows;
    long[] moved = work.entries;
    int[] starts = new int[work.columns.sizes[column] + 1];
    System.arraycopy(rows, from, moved, 0, to - from);
    for (int i = from; i < to; i++) {
      starts[codes[high(rows[i])]]++;
    }
    starts[0] += from;
    for (int code = 1; code < starts.length; code++) {
      starts[code] += starts[code - 1];
    }
    for (int i = to - from - 1; i >= 0; i--) {
      rows[--starts[codes[high(moved[i])]]] = moved[i];
    }
    return starts;
  }
}
