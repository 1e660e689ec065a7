package wekapet.fast.ensembles;

import java.util.Arrays;
import weka.core.ContingencyTables;
import weka.core.Utils;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Unsuitable;

/**
 * A RandomTree node with any weights and missing values. Its sums are rounded, so it keeps its rows
 * in Weka's order, ties included. It leaves out the classes that have no row, which add only zeros.
 */
final class WeighedNode extends RandomNode {
  /** The arrays that the nodes of a tree use in turn. */
  static final class Workspace {
    /** The classes that the node has, and the place of each class among those. */
    final int[] present;

    final int[] placeOf;
    /** The weight of each class on the low side of a threshold, then on the high side. */
    final double[] sides;

    final double[] sideTerms;
    final boolean[] upToDate;
    /** By branch and then by class, for the last column searched and for the best. */
    double[] table;

    double[] bestTable;
    double[] shares;
    double[] bestShares;

    Workspace(Columns columns) {
      int branches = Math.max(2, columns.mostLabels());
      present = new int[columns.classes];
      placeOf = new int[columns.classes];
      sides = new double[2 * columns.classes];
      sideTerms = new double[sides.length];
      upToDate = new boolean[columns.classes];
      table = new double[Math.multiplyExact(branches + 1, columns.classes)];
      bestTable = new double[table.length];
      shares = new double[branches];
      bestShares = new double[branches];
    }
  }

  private final Workspace work;
  private final Columns columns;
  private RowSet node;
  private int width;

  WeighedNode(Workspace work, RowSet node, double[] classes) {
    super(classes);
    this.work = work;
    this.node = node;
    columns = node.columns;
  }

  @Override
  RandomNode prepared(CountedNode.Workspace counting) {
    CountedNode counted = CountedNode.of(counting, node, classes);
    if (counted != null) {
      node = null;
      return counted.prepared(counting);
    }
    Arrays.fill(work.placeOf, 0);
    for (int row : node.rows) {
      work.placeOf[columns.labels[row]] = 1;
    }
    for (int label = 0; label < classes.length; label++) {
      int isPresent = work.placeOf[label];
      work.present[width] = label;
      work.placeOf[label] = width;
      width += isPresent;
    }
    return this;
  }

  private int place(int i) {
    return work.placeOf[columns.labels[node.rows[i]]];
  }

  private int branches(int column) {
    return columns.isNumeric(column) ? 2 : columns.sizes[column];
  }

  @Override
  double gain(int column, double toBeat) {
    int branches = branches(column);
    if (branches == 0) {
      throw new Unsuitable();
    }
    if (!columns.isNumeric(column) && hasOneValue(column)) {
      // Rounding may leave Weka a gain, but never one that is worth a split.
      return 0;
    }
    int firstUnknown = columns.isNumeric(column) ? findThreshold(column) : countValues(column);
    findShares(branches);
    int[] codes = columns.codes[column];
    for (int i = firstUnknown; i < node.size; i++) {
      if (codes[node.rows[i]] == columns.sizes[column]) {
        for (int branch = 0, cell = place(i); branch < branches; branch++, cell += width) {
          work.table[cell] += work.shares[branch] * node.weights[i];
        }
      }
    }
    return entropyBefore(work.table, branches) - entropyAfter(branches);
  }

  private boolean hasOneValue(int column) {
    int[] codes = columns.codes[column];
    int first = codes[node.rows[0]];
    for (int row : node.rows) {
      if (codes[row] != first) {
        return false;
      }
    }
    return true;
  }

  /** Fills the table, and returns a place before which no row lacks the value. */
  private int countValues(int column) {
    int[] codes = columns.codes[column];
    double[] table = work.table;
    int missing = columns.sizes[column];
    Arrays.fill(table, 0, (missing + 1) * width, 0);
    int highest = 0;
    for (int i = 0; i < node.size; i++) {
      int code = codes[node.rows[i]];
      table[code * width + place(i)] += node.weights[i];
      highest = Math.max(highest, code);
    }
    return highest == missing ? 0 : node.size;
  }

  /** Sorts the rows, fills the table, and returns the place of the first row without the value. */
  private int findThreshold(int column) {
    node.sortBy(column);
    int[] codes = columns.codes[column];
    int[] rows = node.rows;
    double[] sides = work.sides;
    Arrays.fill(sides, 0, 2 * width, 0);
    Arrays.fill(work.upToDate, 0, width, false);
    int known = 0;
    for (; known < node.size && codes[rows[known]] < columns.sizes[column]; known++) {
      sides[width + place(known)] += node.weights[known];
    }
    System.arraycopy(sides, 0, work.table, 0, 2 * width);
    double before = entropyBefore(sides, 2);
    double best = -Double.MAX_VALUE;
    lastLow = NO_CODE;
    for (int i = 1; i < known; i++) {
      int moved = place(i - 1);
      sides[moved] += node.weights[i - 1];
      sides[width + moved] -= node.weights[i - 1];
      work.upToDate[moved] = false;
      if (codes[rows[i]] != codes[rows[i - 1]]) {
        double gain = before - entropyOfSides();
        if (gain > best) {
          best = gain;
          lastLow = codes[rows[i - 1]];
          lastHigh = codes[rows[i]];
          System.arraycopy(sides, 0, work.table, 0, 2 * width);
        }
      }
    }
    return known;
  }

  private void findShares(int branches) {
    double total = 0;
    for (int branch = 0; branch < branches; branch++) {
      work.shares[branch] = sumOf(work.table, branch);
      total += work.shares[branch];
    }
    for (int branch = 0; branch < branches; branch++) {
      work.shares[branch] = Utils.eq(total, 0) ? 1.0 / branches : work.shares[branch] / total;
    }
  }

  private double sumOf(double[] table, int branch) {
    double sum = 0;
    for (int cell = branch * width; cell < (branch + 1) * width; cell++) {
      sum += table[cell];
    }
    return sum;
  }

  /** As ContingencyTables.entropyOverColumns. */
  private double entropyBefore(double[] table, int branches) {
    double terms = 0;
    double total = 0;
    for (int place = 0; place < width; place++) {
      double weight = 0;
      for (int branch = 0; branch < branches; branch++) {
        weight += table[branch * width + place];
      }
      terms -= ContingencyTables.lnFunc(weight);
      total += weight;
    }
    return inBits(terms + ContingencyTables.lnFunc(total), total);
  }

  /** As ContingencyTables.entropyConditionedOnRows. */
  private double entropyAfter(int branches) {
    double terms = 0;
    double total = 0;
    for (int branch = 0; branch < branches; branch++) {
      double weight = 0;
      for (int cell = branch * width; cell < (branch + 1) * width; cell++) {
        terms += ContingencyTables.lnFunc(work.table[cell]);
        weight += work.table[cell];
      }
      terms -= ContingencyTables.lnFunc(weight);
      total += weight;
    }
    return inBits(-terms, total);
  }

  /** The same for the two sides of a rising threshold. A logarithm is taken once per change. */
  private double entropyOfSides() {
    double[] sideTerms = work.sideTerms;
    double terms = 0;
    for (int place = 0; place < width; place++) {
      if (!work.upToDate[place]) {
        sideTerms[place] = ContingencyTables.lnFunc(work.sides[place]);
        sideTerms[width + place] = ContingencyTables.lnFunc(work.sides[width + place]);
        work.upToDate[place] = true;
      }
      terms += sideTerms[place];
    }
    double low = sumOf(work.sides, 0);
    double high = sumOf(work.sides, 1);
    terms -= ContingencyTables.lnFunc(low);
    for (int place = 0; place < width; place++) {
      terms += sideTerms[width + place];
    }
    return inBits(-(terms - ContingencyTables.lnFunc(high)), low + high);
  }

  private static double inBits(double terms, double total) {
    return Utils.eq(total, 0) ? 0 : terms / (total * ContingencyTables.log2);
  }

  @Override
  void keepLastSplit() {
    super.keepLastSplit();
    double[] spare = work.bestTable;
    work.bestTable = work.table;
    work.table = spare;
    spare = work.bestShares;
    work.bestShares = work.shares;
    work.shares = spare;
  }

  @Override
  RandomNode[] divide(int column) {
    shares = Arrays.copyOf(work.bestShares, branches(column));
    RowSet[] rows = node.divide(node.branches(column, bestLow), shares, 0);
    // A deep tree would otherwise hold its rows once for every level.
    node = null;
    RandomNode[] parts = new RandomNode[rows.length];
    for (int branch = 0; branch < parts.length; branch++) {
      if (rows[branch].size == 0) {
        continue;
      }
      double[] weights = new double[classes.length];
      for (int place = 0; place < width; place++) {
        weights[work.present[place]] = work.bestTable[branch * width + place];
      }
      parts[branch] = new WeighedNode(work, rows[branch], weights);
    }
    return parts;
  }
}
