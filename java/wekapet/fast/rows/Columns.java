package wekapet.fast.rows;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;
import wekapet.bridge.Gateway;

/**
 * A table as arrays of whole numbers, with the class set apart. A nominal value is its index, a
 * number is its rank in its column, and a missing value comes after them all.
 */
public final class Columns {
  static final int NO_CLASS = -1;
  public static final int NO_CODE = -1;
  /** J48 puts no threshold between values that are this close. */
  public static final double LEAST_GAP = 1e-5;

  public final int height;
  public final int width;
  public final int classes;
  public final int[] labels;
  public final double[] weights;
  /** Whether a row lacks the value of some column. */
  final boolean[] incomplete;
  /** By column, then by row. */
  public final int[][] codes;
  /** For each column, the code that over half of the rows have, or {@link #NO_CODE}. */
  public final int[] commonCodes;
  /** The number of values of each column, which is also its code for a missing one. */
  public final int[] sizes;
  /** The rising distinct values of each numeric column; null for a nominal one. */
  public final double[][] values;

  /** For a numeric column, the least step up from each code that is wide enough for J48 to cut. */
  public final int[][] leastSteps;
  /** From this step on, the entry of code 0 gives the same verdict as any other. */
  public final int[] safeSteps;

  public final int[] numeric;
  public final int[] nominal;
  /** Where each nominal column's codes, the missing one too, start among those of them all. */
  public final int[] firstCell;
  /** Each row's cell in each nominal column, row after row. */
  public final int[] cells;

  private final int classIndex;
  private int[] textHashes;

  public Columns(Instances table) {
    height = table.numInstances();
    width = table.numAttributes() - 1;
    classes = table.numClasses();
    classIndex = table.classIndex();
    numeric = IntStream.range(0, width).filter(i -> isNumeric(table, i)).toArray();
    nominal = IntStream.range(0, width).filter(i -> !isNumeric(table, i)).toArray();
    labels = new int[height];
    weights = new double[height];
    incomplete = new boolean[height];
    codes = new int[width][height];
    sizes = new int[width];
    values = new double[width][];
    safeSteps = new int[width];
    leastSteps = new int[width][];
    firstCell = new int[nominal.length + 1];
    for (int i = 0; i < nominal.length; i++) {
      sizes[nominal[i]] = table.attribute(attribute(nominal[i])).numValues();
      firstCell[i + 1] = firstCell[i] + sizes[nominal[i]] + 1;
    }
    cells = new int[height * nominal.length];
    double[][] numbers = new double[numeric.length][height];
    for (int row = 0; row < height; row++) {
      read(table.instance(row), row, numbers);
    }
    RadixSorter sorter = new RadixSorter();
    for (int i = 0; i < numeric.length; i++) {
      Gateway.stopIfAbandoned();
      rank(numeric[i], numbers[i], sorter);
      findSteps(numeric[i]);
      numbers[i] = null;
    }
    commonCodes = IntStream.range(0, width).map(this::findCommonCode).toArray();
  }

  /** Weka's index of a column. */
  public int attribute(int column) {
    return column < classIndex ? column : column + 1;
  }

  public boolean isNumeric(int column) {
    return values[column] != null;
  }

  /** The most values that any nominal column has. */
  public int mostLabels() {
    return Arrays.stream(nominal).map(column -> sizes[column]).max().orElse(0);
  }

  /** The hash of a row as Weka prints it, which can take longer than growing a small tree. */
  public synchronized int hashOfText(Instances table, int row) {
    textHashes = textHashes == null ? new int[height] : textHashes;
    if (textHashes[row] == 0) {
      textHashes[row] = table.instance(row).toStringNoWeight().hashCode();
    }
    return textHashes[row];
  }

  /** The last code whose value is not above the limit. */
  public static int lastNotAbove(double[] values, double limit) {
    // The search tells the two zeros apart, and adding zero gives it the higher.
    int found = Arrays.binarySearch(values, limit + 0.0);
    return found >= 0 ? found : -found - 2;
  }

  private boolean isNumeric(Instances table, int column) {
    return table.attribute(attribute(column)).isNumeric();
  }

  private void read(Instance instance, int row, double[][] numbers) {
    double[] all = instance.toDoubleArray();
    labels[row] = Double.isNaN(all[classIndex]) ? NO_CLASS : (int) all[classIndex];
    weights[row] = instance.weight();
    for (int i = 0; i < nominal.length; i++) {
      double value = all[attribute(nominal[i])];
      int code = Double.isNaN(value) ? sizes[nominal[i]] : (int) value;
      incomplete[row] |= Double.isNaN(value);
      codes[nominal[i]][row] = code;
      cells[row * nominal.length + i] = firstCell[i] + code;
    }
    for (int i = 0; i < numeric.length; i++) {
      numbers[i][row] = all[attribute(numeric[i])];
      incomplete[row] |= Double.isNaN(numbers[i][row]);
    }
  }

  private void rank(int column, double[] numbers, RadixSorter sorter) {
    double[] distinct = new double[height];
    int count = 0;
    for (int row : argsort(numbers, sorter)) {
      if (Double.isNaN(numbers[row])) {
        codes[column][row] = count;
        continue;
      }
      if (count == 0 || numbers[row] != distinct[count - 1]) {
        distinct[count++] = numbers[row];
      }
      codes[column][row] = count - 1;
    }
    sizes[column] = count;
    values[column] = Arrays.copyOf(distinct, count);
  }

  private int findCommonCode(int column) {
    int[] counts = new int[sizes[column] + 1];
    IntStream all = Arrays.stream(codes[column]);
    return all.filter(code -> ++counts[code] > height / 2).findFirst().orElse(NO_CODE);
  }

  private void findSteps(int column) {
    double[] distinct = values[column];
    int[] steps = new int[distinct.length];
    int safe = 1;
    for (int code = 0, far = 0; code < steps.length; code++) {
      while (far < steps.length && !(distinct[code] + LEAST_GAP < distinct[far])) {
        far++;
      }
      steps[code] = far - code;
      safe = Math.max(safe, steps[code]);
    }
    // In most columns only ties are too close.
    safeSteps[column] = safe == 1 ? 0 : safe;
    leastSteps[column] = safe == 1 ? new int[] {1} : steps;
  }

  /** The rows by rising value, with NaN last. The high halves of the numbers settle most pairs. */
  private static int[] argsort(double[] numbers, RadixSorter sorter) {
    int[] highHalves = new int[numbers.length];
    for (int row = 0; row < numbers.length; row++) {
      highHalves[row] = (int) (sortableBits(numbers[row]) >>> Integer.SIZE);
    }
    int[] order = sorter.argsort(highHalves);
    for (int from = 0, to = 1; from < order.length; from = to++) {
      boolean varies = false;
      long first = Double.doubleToRawLongBits(numbers[order[from]]);
      for (; to < order.length; to++) {
        long differing = first ^ Double.doubleToRawLongBits(numbers[order[to]]);
        if (differing >>> Integer.SIZE != 0) {
          break;
        }
        varies |= differing != 0;
      }
      if (varies) {
        sortByLowHalves(numbers, order, from, to, sorter);
      }
    }
    return order;
  }

  private static void sortByLowHalves(
      double[] numbers, int[] order, int from, int to, RadixSorter sorter) {
    int[] run = Arrays.copyOfRange(order, from, to);
    int[] lowHalves = new int[run.length];
    Arrays.setAll(lowHalves, i -> (int) sortableBits(numbers[run[i]]));
    for (int position : sorter.argsort(lowHalves)) {
      order[from++] = run[position];
    }
  }

  /** Bits that rise with the number when they are read without a sign. */
  private static long sortableBits(double number) {
    long bits = Double.doubleToLongBits(number);
    return bits ^ (bits >> 63 | Long.MIN_VALUE);
  }
}
