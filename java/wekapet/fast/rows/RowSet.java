package wekapet.fast.rows;

import java.util.Arrays;
import weka.core.Utils;

/** The rows at one node of a tree, in Weka's order, with the weights that they have there. */
public final class RowSet {
  /** Whole counts index a table of n ln n, which should not outgrow the data. */
  private static final int MEAN_WEIGHT_COUNTED = 4;

  private static final int TOTAL_ALWAYS_COUNTED = 1 << 16;

  public final Columns columns;
  public final int size;
  public int[] rows;
  public double[] weights;

  public RowSet(Columns columns, int[] rows, double[] weights) {
    this.columns = columns;
    this.rows = rows;
    this.weights = weights;
    size = rows.length;
  }

  /** Those of the rows that have a class. Null weights stand for the table's own. */
  public static RowSet labelled(Columns columns, int[] rows, double[] weights) {
    int[] kept = new int[rows.length];
    double[] keptWeights = new double[rows.length];
    int size = 0;
    for (int i = 0; i < rows.length; i++) {
      if (columns.labels[rows[i]] != Columns.NO_CLASS) {
        kept[size] = rows[i];
        keptWeights[size++] = weights == null ? columns.weights[rows[i]] : weights[i];
      }
    }
    return size == rows.length
        ? new RowSet(columns, kept, keptWeights)
        : new RowSet(columns, Arrays.copyOf(kept, size), Arrays.copyOf(keptWeights, size));
  }

  public RowSet labelled() {
    return labelled(columns, rows, weights);
  }

  /** Whether the weights are modest whole numbers, whose sums are the same in any order. */
  public boolean hasWholeWeights() {
    long total = 0;
    for (double weight : weights) {
      if (weight != (int) weight) {
        return false;
      }
      total += (int) weight;
    }
    return total <= Math.max(TOTAL_ALWAYS_COUNTED, (long) MEAN_WEIGHT_COUNTED * columns.height);
  }

  public boolean hasMissingValues() {
    for (int row : rows) {
      if (columns.incomplete[row]) {
        return true;
      }
    }
    return false;
  }

  /** Each row once and in the table's order, weighted by its copies. Null unless all weigh 1. */
  public RowSet withCopiesAsWeights() {
    int[] copies = new int[columns.height];
    int distinct = 0;
    for (int i = 0; i < size; i++) {
      if (weights[i] != 1) {
        return null;
      }
      distinct += copies[rows[i]]++ - 1 >>> 31;
    }
    RowSet merged = new RowSet(columns, new int[distinct], new double[distinct]);
    for (int row = 0, filled = 0; filled < distinct; row++) {
      merged.put(filled, row, copies[row]);
      filled += -copies[row] >>> 31;
    }
    return merged;
  }

  /** The weight of each class, as one branch. */
  public Tally classes() {
    return classesWith(new double[columns.classes], 0);
  }

  public Tally classesWith(Tally others) {
    return classesWith(others.perClass.clone(), others.total);
  }

  private Tally classesWith(double[] perClass, double total) {
    for (int i = 0; i < size; i++) {
      perClass[columns.labels[rows[i]]] += weights[i];
      total += weights[i];
    }
    return Tally.oneBranch(perClass, total);
  }

  /** As Instances.sort. The arrays are replaced, so whoever holds the old ones keeps its order. */
  public void sortBy(int column) {
    int[] codes = columns.codes[column];
    long[] entries = new long[size];
    for (int i = 0; i < size; i++) {
      entries[i] = TieOrder.entry(codes[rows[i]], i);
    }
    TieOrder.sort(entries);
    int[] sortedRows = new int[size];
    double[] sortedWeights = new double[size];
    for (int i = 0; i < size; i++) {
      sortedRows[i] = rows[(int) entries[i]];
      sortedWeights[i] = weights[(int) entries[i]];
    }
    rows = sortedRows;
    weights = sortedWeights;
  }

  /** The branch of each row, or the number of branches where its value is missing. */
  public int[] branches(int column, int lastLow) {
    int[] codes = columns.codes[column];
    int[] branchOf = new int[size];
    if (columns.isNumeric(column)) {
      int lastKnown = columns.sizes[column] - 1;
      for (int i = 0; i < size; i++) {
        int code = codes[rows[i]];
        branchOf[i] = (lastLow - code >>> 31) + (lastKnown - code >>> 31);
      }
    } else {
      for (int i = 0; i < size; i++) {
        branchOf[i] = codes[rows[i]];
      }
    }
    return branchOf;
  }

  /** The rows that do not take this branch. */
  public RowSet outside(int column, int lastLow, int branch) {
    int[] places = branches(column, lastLow);
    int count = 0;
    for (int i = 0; i < size; i++) {
      int isOutside = -(places[i] ^ branch) >>> 31;
      places[count] = i;
      count += isOutside;
    }
    RowSet others = new RowSet(columns, new int[count], new double[count]);
    for (int i = 0; i < count; i++) {
      others.put(i, rows[places[i]], weights[places[i]]);
    }
    return others;
  }

  /** As C45Split.resetDistribution. */
  public Tally tally(int[] branchOf, int branches) {
    Tally tally = new Tally(branches, columns.classes);
    for (int i = 0; i < size; i++) {
      if (branchOf[i] < branches) {
        tally.add(branchOf[i], columns.labels[rows[i]], weights[i]);
      }
    }
    shareOutUnknown(tally, branchOf);
    return tally;
  }

  /** As Distribution.addInstWithUnknown. */
  public void shareOutUnknown(Tally tally, int[] branchOf) {
    int branches = tally.perBranch.length;
    double[] shares = null;
    for (int i = 0; i < size; i++) {
      if (branchOf[i] == branches) {
        if (shares == null) {
          shares = tally.shares();
          if (Utils.eq(tally.total, 0)) {
            Arrays.fill(shares, 1.0 / branches);
          }
        }
        tally.addShared(shares, columns.labels[rows[i]], weights[i]);
      }
    }
  }

  /** As ClassifierSplitModel.split. Without a tally, one is made if a value is missing. */
  public RowSet[] divide(int[] branchOf, int branches, Tally tally) {
    double[] shares = new double[branches];
    if (hasUnknown(branchOf, branches)) {
      shares = (tally == null ? tally(branchOf, branches) : tally).shares();
    }
    return divide(branchOf, shares, Utils.SMALL);
  }

  /** As NBTreeSplit tries a split: a row without the value joins even a branch with no share. */
  public RowSet[] divideKeepingAll(int[] branchOf, Tally tally) {
    return divide(branchOf, tally.shares(), -1);
  }

  public static boolean hasUnknown(int[] branchOf, int branches) {
    int last = 0;
    for (int branch : branchOf) {
      last = Math.max(last, branch);
    }
    return last == branches;
  }

  /** A row without the value goes, in part, to each branch whose share is not negligible. */
  public RowSet[] divide(int[] branchOf, double[] shares, double negligibleShare) {
    int branches = shares.length;
    int[] filled = new int[branches + 1];
    for (int branch : branchOf) {
      filled[branch]++;
    }
    int unknown = filled[branches];
    RowSet[] parts = new RowSet[branches];
    for (int branch = 0; branch < branches; branch++) {
      int count = filled[branch] + (unknown > 0 && shares[branch] > negligibleShare ? unknown : 0);
      parts[branch] = new RowSet(columns, new int[count], new double[count]);
      filled[branch] = 0;
    }
    for (int i = 0; i < size; i++) {
      if (branchOf[i] < branches) {
        parts[branchOf[i]].put(filled[branchOf[i]]++, rows[i], weights[i]);
        continue;
      }
      for (int branch = 0; branch < branches; branch++) {
        if (shares[branch] > negligibleShare) {
          parts[branch].put(filled[branch]++, rows[i], shares[branch] * weights[i]);
        }
      }
    }
    return parts;
  }

  private void put(int at, int row, double weight) {
    rows[at] = row;
    weights[at] = weight;
  }
}
