package wekapet.fast.bayes;

import java.util.Arrays;
import weka.core.Instance;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;

/**
 * Numbers the values of nominal columns and the bins of numeric ones as one run of cells. Each
 * column has a place, the nominal ones first, and the last cell of a place is for missing values.
 */
final class Bins {
  static final int NO_PLACE = -1;

  /** The cut points of each numeric column; null for a nominal one. */
  final double[][] cuts;

  final int[] placeOf;
  final int places;
  final int[] firstCell;

  /** A column with one bin has a probability of exactly 1, so a search may leave it out. */
  Bins(Columns columns, double[][] cuts, boolean withUncut) {
    this.cuts = cuts;
    placeOf = new int[columns.width];
    firstCell = Arrays.copyOf(columns.firstCell, columns.width + 1);
    int place = 0;
    for (int column : columns.nominal) {
      placeOf[column] = place++;
    }
    for (int column : columns.numeric) {
      placeOf[column] = NO_PLACE;
      if (withUncut || cuts[column].length > 0) {
        firstCell[place + 1] = firstCell[place] + cuts[column].length + 2;
        placeOf[column] = place++;
      }
    }
    places = place;
  }

  int missingCell(int place) {
    return firstCell[place + 1] - 1;
  }

  int size(int place) {
    return missingCell(place) - firstCell[place];
  }

  int[] cellsOf(Instance row) {
    int[] cells = new int[places];
    for (int column = 0; column < cuts.length; column++) {
      double value = row.value(column < row.classIndex() ? column : column + 1);
      int code = cuts[column] == null ? (int) value : 0;
      while (cuts[column] != null && code < cuts[column].length && value > cuts[column][code]) {
        code++;
      }
      int place = placeOf[column];
      cells[place] = Double.isNaN(value) ? missingCell(place) : firstCell[place] + code;
    }
    return cells;
  }

  /** The cells of each row, end to end. */
  int[] cellsOf(RowSet rows) {
    Columns columns = rows.columns;
    int nominal = columns.nominal.length;
    int[] cells = new int[Math.multiplyExact(rows.size, places)];
    for (int i = 0; i < rows.size && nominal > 0; i++) {
      System.arraycopy(columns.cells, rows.rows[i] * nominal, cells, i * places, nominal);
    }
    for (int column : columns.numeric) {
      int place = placeOf[column];
      if (place == NO_PLACE) {
        continue;
      }
      double[] values = columns.values[column];
      int[] lastCodes = new int[cuts[column].length];
      Arrays.setAll(lastCodes, bin -> Columns.lastNotAbove(values, cuts[column][bin]));
      int[] codes = columns.codes[column];
      for (int i = 0; i < rows.size; i++) {
        int code = codes[rows.rows[i]];
        int cell = firstCell[place] + (values.length - 1 - code >>> 31);
        for (int last : lastCodes) {
          cell += last - code >>> 31;
        }
        cells[i * places + place] = cell;
      }
    }
    return cells;
  }
}
