package wekapet.fast;

import java.util.Arrays;
import weka.core.ContingencyTables;

/** C45Split's search of every nominal column, from one pass over rows with whole weights. */
final class NominalCounts {
  private final Columns columns;
  private final int cellCount;
  /** Where the counts of each class start; those of the classes at the node come first. */
  private final int[] startOfClass;

  private int[] counts = new int[0];
  private final int[] perCell;

  NominalCounts(Columns columns) {
    this.columns = columns;
    cellCount = columns.firstCell[columns.nominal.length];
    startOfClass = new int[columns.classes];
    perCell = new int[cellCount];
  }

  /** Enters each nominal column's split, or null, in {@code splits}. */
  void search(RowSet node, Tally classes, int minRows, ColumnSplit[] splits) {
    int[] present = classes.presentClasses();
    count(node, present);
    double[] nLogN = NLogN.upTo((int) classes.total);
    double before = ColumnSplit.entropyBefore(classes.perClass, classes.total);
    int end = present.length * cellCount;
    for (int i = 0; i < columns.nominal.length; i++) {
      int first = columns.firstCell[i];
      int missing = columns.firstCell[i + 1] - 1;
      int largeEnough = 0;
      for (int cell = first; cell < missing; cell++) {
        largeEnough += minRows - 1 - perCell[cell] >>> 31;
      }
      int column = columns.nominal[i];
      splits[column] = null;
      if (largeEnough < 2) {
        continue;
      }
      double[] perBranch = new double[missing - first];
      double terms = 0;
      for (int cell = first; cell < missing; cell++) {
        perBranch[cell - first] = perCell[cell];
        if (perCell[cell] > 0) {
          for (int at = cell; at < end; at += cellCount) {
            terms += nLogN[counts[at]];
          }
          terms -= nLogN[perCell[cell]];
        }
      }
      double known = classes.total - perCell[missing];
      double knownBefore = before;
      if (perCell[missing] > 0) {
        double sum = 0;
        for (int label : present) {
          sum += nLogN[(int) classes.perClass[label] - counts[startOfClass[label] + missing]];
        }
        knownBefore = (nLogN[(int) known] - sum) / ContingencyTables.log2;
      }
      double gain = ColumnSplit.gain(knownBefore, terms, known, classes.total);
      splits[column] = new ColumnSplit(column, gain, perBranch, known, classes.total);
    }
  }

  /** As of the last {@link #count}, for a class that was present. */
  int of(int label, int cell) {
    return counts[startOfClass[label] + cell];
  }

  void count(RowSet node, int[] present) {
    int end = Math.multiplyExact(present.length, cellCount);
    if (counts.length < end) {
      counts = new int[end];
    }
    int[] sums = counts;
    Arrays.fill(sums, 0, end, 0);
    // A class that has rows but no weight may add its zeros anywhere.
    Arrays.fill(startOfClass, 0);
    for (int i = 0; i < present.length; i++) {
      startOfClass[present[i]] = i * cellCount;
    }
    int[] cells = columns.cells;
    int width = columns.nominal.length;
    for (int i = 0; i < node.size; i++) {
      int row = node.rows[i];
      int start = startOfClass[columns.labels[row]];
      int weight = (int) node.weights[i];
      for (int at = row * width, last = at + width; at < last; at++) {
        sums[start + cells[at]] += weight;
      }
    }
    System.arraycopy(sums, 0, perCell, 0, cellCount);
    for (int start = cellCount; start < end; start += cellCount) {
      for (int cell = 0; cell < cellCount; cell++) {
        perCell[cell] += sums[start + cell];
      }
    }
  }
}
