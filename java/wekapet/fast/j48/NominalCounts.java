package wekapet.fast.j48;

import java.util.Arrays;
import weka.core.ContingencyTables;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.NLogN;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Tally;

/** C45Split's search of every nominal column, from one pass over rows with whole weights. */
public final class NominalCounts {
  private final Columns columns;
  private final int cellCount;
  /** Where the counts of each class start; those of the classes at the node come first. */
  private final int[] startOfClass;

  /** The classes that are counted. Some may have lost all their rows since. */
  private int[] present;

  private int[] counts = new int[0];
  private final int[] perCell;

  public NominalCounts(Columns columns) {
    this.columns = columns;
    cellCount = columns.firstCell[columns.nominal.length];
    startOfClass = new int[columns.classes];
    perCell = new int[cellCount];
  }

  /** Enters each nominal column's split of the counted rows, or null, in {@code splits}. */
  void search(Tally classes, int minRows, ColumnSplit[] splits) {
    sumClasses();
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
      double terms = 0;
      double branchTerms = 0;
      for (int cell = first; cell < missing; cell++) {
        if (perCell[cell] > 0) {
          for (int at = cell; at < end; at += cellCount) {
            terms += nLogN[counts[at]];
          }
          terms -= nLogN[perCell[cell]];
          branchTerms += nLogN[perCell[cell]];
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
      splits[column] =
          new ColumnSplit(column, gain, missing - first, branchTerms, known, classes.total);
    }
  }

  /** As of the last {@link #count}, for a class that was present. */
  public int of(int label, int cell) {
    return counts[startOfClass[label] + cell];
  }

  /** The known values of a nominal column, as of the last {@link #search}. */
  Tally tally(int column) {
    int first = columns.firstCell[Arrays.binarySearch(columns.nominal, column)];
    Tally tally = new Tally(columns.sizes[column], columns.classes);
    for (int label : present) {
      for (int branch = 0; branch < tally.table.length; branch++) {
        tally.add(branch, label, of(label, first + branch));
      }
    }
    return tally;
  }

  public void count(RowSet rows, int[] present) {
    this.present = present;
    int end = Math.multiplyExact(present.length, cellCount);
    if (counts.length < end) {
      counts = new int[end];
    }
    Arrays.fill(counts, 0, end, 0);
    // A class that has rows but no weight may add its zeros anywhere.
    Arrays.fill(startOfClass, 0);
    for (int i = 0; i < present.length; i++) {
      startOfClass[present[i]] = i * cellCount;
    }
    add(rows, 1);
  }

  void remove(RowSet rows) {
    add(rows, -1);
  }

  private void add(RowSet rows, int sign) {
    int[] sums = counts;
    int[] cells = columns.cells;
    int width = columns.nominal.length;
    for (int i = 0; i < rows.size; i++) {
      int row = rows.rows[i];
      int start = startOfClass[columns.labels[row]];
      int weight = sign * (int) rows.weights[i];
      for (int at = row * width, last = at + width; at < last; at++) {
        sums[start + cells[at]] += weight;
      }
    }
  }

  private void sumClasses() {
    System.arraycopy(counts, 0, perCell, 0, cellCount);
    for (int start = cellCount; start < present.length * cellCount; start += cellCount) {
      for (int cell = 0; cell < cellCount; cell++) {
        perCell[cell] += counts[start + cell];
      }
    }
  }
}
