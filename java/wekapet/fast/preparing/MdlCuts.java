package wekapet.fast.preparing;

import java.util.Arrays;
import weka.core.ContingencyTables;
import weka.core.Utils;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.NLogN;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Unsuitable;

/**
 * The cut points of Weka's supervised Discretize (Fayyad and Irani).
 *
 * <p>Each range is first searched with running sums, on any sort of the rows. Where rounding could
 * change that answer it is searched again with Weka's sums and, if a weight is fractional, in the
 * order of ties that Weka's run of sorts would leave.
 */
public final class MdlCuts {
  // Weka names a bin by its ends at six decimals, and fails when two names are equal.
  private static final double NARROWEST_BIN = 2e-6;
  private static final double LIGHTEST_SIDE = 0.01;
  private static final int MOST_NODE_ROWS_PER_ROW_TO_SIFT = 16;
  private static final int NO_CUT = -1;
  private static final int IN_DOUBT = -2;
  private static final double[] NONE = {};

  private final Columns columns;
  private final boolean useBetterEncoding;
  /** The weight of each row of the table that is being cut, and -1 for the others. */
  private final double[] weightOf;
  /** log2(3 ^ classes - 2). */
  private final double[] costOfClasses;

  private final int[] codes;
  private final int[] labels;
  private final double[] weights;
  private final double[][] sides;
  private final double[][] bestSides;
  private final double[] whole;
  private final double[] classTerms;
  private final int[] changed;
  private final boolean[] isChanged;

  private double[] values;
  private double[] nLogN;
  private double[] found = new double[1];
  private int foundCount;

  public MdlCuts(Columns columns, int mostRows, boolean useBetterEncoding) {
    this.useBetterEncoding = useBetterEncoding;
    this.columns = columns;
    weightOf = new double[columns.height];
    Arrays.fill(weightOf, -1);
    costOfClasses = new double[columns.classes + 1];
    Arrays.setAll(costOfClasses, count -> Utils.log2(Math.pow(3, count) - 2));
    codes = new int[mostRows + 1];
    labels = new int[mostRows + 1];
    weights = new double[mostRows + 1];
    sides = new double[2][columns.classes];
    bestSides = new double[2][columns.classes];
    whole = new double[columns.classes];
    classTerms = new double[columns.classes];
    changed = new int[columns.classes + 1];
    isChanged = new boolean[columns.classes];
  }

  /**
   * The rising cut points of each numeric column; null for a nominal one.
   *
   * @param nodeOrders for each numeric column, these rows among others by rising value; or null
   */
  public double[][] of(RowSet rows, int[][] nodeOrders) {
    double[][] cuts = new double[columns.width][];
    if (columns.numeric.length == 0) {
      return cuts;
    }
    double total = 0;
    for (int i = 0; i < rows.size; i++) {
      weightOf[rows.rows[i]] = rows.weights[i];
      total += rows.weights[i];
    }
    nLogN = rows.hasWholeWeights() ? NLogN.upTo((int) total) : null;
    RowSet inWekasOrder = new RowSet(columns, rows.rows, rows.weights);
    int lastSorted = columns.numeric.length;
    for (int at = columns.numeric.length - 1; at >= 0; at--) {
      int column = columns.numeric[at];
      values = columns.values[column];
      if (nodeOrders != null
          && nodeOrders[column].length / MOST_NODE_ROWS_PER_ROW_TO_SIFT < rows.size) {
        cuts[column] = cuts(sift(nodeOrders[column], column), nLogN != null);
      }
      if (cuts[column] == null) {
        while (lastSorted > at) {
          inWekasOrder.sortBy(columns.numeric[--lastSorted]);
        }
        cuts[column] = cuts(sift(inWekasOrder.rows, column), true);
      }
    }
    for (int row : rows.rows) {
      weightOf[row] = -1;
    }
    return cuts;
  }

  /** Whether any rows at all could have cuts that are too close for Weka to tell apart. */
  public boolean mayBeTooClose() {
    for (int column : columns.numeric) {
      double[] rising = columns.values[column];
      // Three cuts lie among four values or more, and span at least half as much as those do.
      for (int i = 3; i < rising.length; i++) {
        if (rising[i] - rising[i - 3] < 2 * NARROWEST_BIN) {
          return true;
        }
      }
    }
    return false;
  }

  /** Lists the rows that are being cut and have a value, and returns how many there are. */
  private int sift(int[] rising, int column) {
    int[] codeOf = columns.codes[column];
    int[] labelOf = columns.labels;
    int size = 0;
    for (int row : rising) {
      double weight = weightOf[row];
      codes[size] = codeOf[row];
      labels[size] = labelOf[row];
      weights[size] = weight;
      size += (int) (~Double.doubleToRawLongBits(weight + 0.0) >>> 63);
    }
    while (size > 0 && codes[size - 1] == values.length) {
      size--;
    }
    return size;
  }

  /** Null if the answer needs Weka's own order and the rows are not known to be as good. */
  private double[] cuts(int size, boolean orderWillDo) {
    foundCount = 0;
    if (!divide(0, size, orderWillDo)) {
      return null;
    }
    for (int i = 2; i < foundCount; i++) {
      if (found[i] - found[i - 2] < NARROWEST_BIN) {
        throw new Unsuitable();
      }
    }
    return foundCount == 0 ? NONE : Arrays.copyOf(found, foundCount);
  }

  private boolean divide(int first, int end, boolean orderWillDo) {
    if (end - first < 2 || codes[first] == codes[end - 1]) {
      return true;
    }
    Arrays.fill(whole, 0);
    double weight = 0;
    for (int i = first; i < end; i++) {
      weight += weights[i];
      whole[labels[i]] += weights[i];
    }
    int cut = quickCut(first, end, weight);
    if (cut == IN_DOUBT) {
      if (!orderWillDo) {
        return false;
      }
      cut = wekasCut(first, end, weight);
    }
    if (cut == NO_CUT) {
      return true;
    }
    if (!divide(first, cut + 1, orderWillDo)) {
      return false;
    }
    if (foundCount == found.length) {
      found = Arrays.copyOf(found, 2 * foundCount);
    }
    found[foundCount++] = (values[codes[cut]] + values[codes[cut + 1]]) / 2.0;
    return divide(cut + 1, end, orderWillDo);
  }

  /** The bits that say where a range is cut: among its rows, or among its distinct values. */
  private double costOfPlace(int first, int end) {
    int places = end - first - 1;
    for (int i = first + 1; useBetterEncoding && i < end; i++) {
      places -= codes[i] == codes[i - 1] ? 1 : 0;
    }
    return Utils.log2(places);
  }

  private double term(double weight) {
    return nLogN != null ? nLogN[(int) weight] : weight > 0 ? weight * Math.log(weight) : 0;
  }

  /** The last row below the cut, if rounding can make no difference. */
  private int quickCut(int first, int end, double weight) {
    int present = present(whole);
    if (weight < LIGHTEST_SIDE) {
      return IN_DOUBT;
    }
    double[] low = sides[0];
    double running = 0;
    for (int label = 0; label < low.length; label++) {
      low[label] = 0;
      classTerms[label] = term(whole[label]);
      running += classTerms[label];
    }
    double toBits = weight * ContingencyTables.log2;
    double before = (term(weight) - running) / toBits;
    double leastCost = costOfPlace(first, end) + costOfClasses[present] - present * before;
    double doubt = 1e-9 + 1e-13 * (end - first);
    // What the classes cost on the two sides is at least twice the entropy that a cut leaves.
    double mostLeft = (before * weight - leastCost) / (weight + 2) + 1e-6;
    if (mostLeft < 0) {
      return NO_CUT;
    }
    double least = Double.MAX_VALUE;
    double second = Double.MAX_VALUE;
    double lowWeight = 0;
    int best = NO_CUT;
    int changes = 0;
    for (int i = first; i < end - 1; i++) {
      int label = labels[i];
      low[label] += weights[i];
      lowWeight += weights[i];
      changed[changes] = label;
      changes += isChanged[label] ? 0 : 1;
      isChanged[label] = true;
      if (codes[i] != codes[i + 1]) {
        while (changes > 0) {
          int moved = changed[--changes];
          double terms = term(low[moved]) + term(whole[moved] - low[moved]);
          running += terms - classTerms[moved];
          classTerms[moved] = terms;
          isChanged[moved] = false;
        }
        double left = term(lowWeight) + term(weight - lowWeight) - running;
        if (left < second) {
          second = left < least ? least : left;
          best = left < least ? i : best;
          least = left < least ? left : least;
        }
      }
    }
    Arrays.fill(isChanged, false);
    if (least / toBits > mostLeft) {
      return NO_CUT;
    }
    return (second - least) / toBits < doubt
        ? IN_DOUBT
        : judge(first, best, end, (before - least / toBits) * weight - leastCost, weight);
  }

  /** Whether a cut that saves {@code surplus} bits can also pay for the classes on its sides. */
  private int judge(int first, int cut, int end, double surplus, double weight) {
    Arrays.fill(sides[0], 0);
    Arrays.fill(sides[1], 0);
    for (int i = first; i <= cut; i++) {
      sides[0][labels[i]] += weights[i];
    }
    for (int i = cut + 1; i < end; i++) {
      sides[1][labels[i]] += weights[i];
    }
    if (Math.min(Utils.sum(sides[0]), Utils.sum(sides[1])) < LIGHTEST_SIDE) {
      return IN_DOUBT;
    }
    // Weka finds the high side by subtraction, so a class may keep a trace or lose a tiny weight.
    int surelyHigh = 0;
    for (double classWeight : sides[1]) {
      surelyHigh += classWeight > 1e-9 * weight ? 1 : 0;
    }
    double highEntropy = ContingencyTables.entropy(sides[1]);
    double left = surplus - cost(sides[0]);
    double doubt = 1e-6 * (1 + weight);
    if (left - present(whole) * highEntropy > doubt) {
      return cut;
    }
    return left - surelyHigh * highEntropy < -doubt ? NO_CUT : IN_DOUBT;
  }

  /** The last row below the cut, by Discretize.cutPointsForSubset step for step. */
  private int wekasCut(int first, int end, double weight) {
    Arrays.fill(sides[0], 0);
    System.arraycopy(whole, 0, sides[1], 0, whole.length);
    double before = ContingencyTables.entropy(whole);
    double least = before;
    int best = NO_CUT;
    for (int i = first; i < end - 1; i++) {
      sides[0][labels[i]] += weights[i];
      sides[1][labels[i]] -= weights[i];
      if (codes[i] != codes[i + 1]) {
        double after = ContingencyTables.entropyConditionedOnRows(sides);
        if (after < least) {
          least = after;
          best = i;
          System.arraycopy(sides[0], 0, bestSides[0], 0, whole.length);
          System.arraycopy(sides[1], 0, bestSides[1], 0, whole.length);
        }
      }
    }
    if (best == NO_CUT) {
      return NO_CUT;
    }
    double codeLength =
        costOfClasses[present(whole)]
            - (present(whole) * before - cost(bestSides[1]) - cost(bestSides[0]));
    return before - least > (costOfPlace(first, end) + codeLength) / weight ? best : NO_CUT;
  }

  private static double cost(double[] counts) {
    return present(counts) * ContingencyTables.entropy(counts);
  }

  private static int present(double[] counts) {
    int present = 0;
    for (double count : counts) {
      present += count > 0 ? 1 : 0;
    }
    return present;
  }
}
