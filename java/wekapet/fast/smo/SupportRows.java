package wekapet.fast.smo;

import java.util.Arrays;

/**
 * The training rows that are support vectors for any pair of classes. A new row meets each of them
 * once, where in Weka it meets each again for every pair.
 */
final class SupportRows {
  private static final int NO_PLACE = -1;

  final SparseRows rows;
  final KernelFunction function;

  private final SparseRows.Block block;
  private final int[] placeOf;
  private final double[] squares;
  private int size;

  SupportRows(SparseRows rows, int height, KernelFunction function) {
    this.rows = rows;
    this.function = function;
    block = rows.new Block();
    placeOf = new int[height];
    Arrays.fill(placeOf, NO_PLACE);
    squares = new double[height];
  }

  /** A training row's place among the support vectors, which is made if it has none. */
  int placeOf(int row) {
    if (placeOf[row] == NO_PLACE) {
      placeOf[row] = size;
      squares[size] = rows.square(row);
      block.put(size++, row);
    }
    return placeOf[row];
  }

  /** The kernel's value for a new row and each support vector, by place. */
  double[] kernelValues(NumericInputs.Row row) {
    double[] values = new double[size];
    block.multiply(row, 0, size, values);
    double square = row.square();
    for (int place = 0; place < size; place++) {
      values[place] = function.of(square, values[place], squares[place]);
    }
    return values;
  }
}
