package wekapet.fast.ensembles;

/**
 * The whole weight of each class at each value of a numeric column, for one node. Where a column
 * has few values or a node has few classes, counting finds the best threshold sooner than sorting.
 */
final class ValueCounts {
  private static final int MOST_CELLS = 1 << 18;
  private static final int MOST_CELLS_PER_ROW = 6;
  private static final int MOST_VALUES_PER_ROW = 128;

  /** After {@link #search}, the codes on either side of the best threshold. */
  int bestLow;

  int bestHigh;

  /** By code, then by class. Like {@link #seen}, it is all zeros between searches. */
  private int[] table = {};
  /** A bit for each code that a row has. */
  private long[] seen = {};

  private final int[] low;
  private int classes;
  private int words;
  private double bestGain;
  private double bestTerms;

  ValueCounts(int mostClasses) {
    low = new int[mostClasses];
  }

  static boolean pay(int values, int classes, int rows) {
    return (long) values * classes <= MOST_CELLS
        && values / MOST_VALUES_PER_ROW <= rows
        && Math.min(values, rows) * classes / MOST_CELLS_PER_ROW <= rows;
  }

  void start(int values, int classCount) {
    classes = classCount;
    words = values / Long.SIZE + 1;
    if (table.length <= values * classes) {
      table = new int[2 * values * classes];
    }
    if (seen.length < words) {
      seen = new long[words];
    }
  }

  /** A class that the node lacks may have any place up to the number of classes, and no weight. */
  void add(int code, int place, int weight) {
    table[code * classes + place] += weight;
    seen[code >>> 6] |= 1L << code;
  }

  /**
   * The best gain among the thresholds whose terms are above {@code leastTerms}, or zero. The terms
   * are summed as in ContingencyTables.entropyConditionedOnRows.
   */
  double search(CountedNode node, int[] counts, int total, double[] nLogN, double leastTerms) {
    bestGain = 0;
    bestTerms = leastTerms;
    if (classes == 2) {
      searchTwoClasses(node, counts[0], counts[1], nLogN);
    } else {
      searchAnyClasses(node, counts, total, nLogN);
    }
    return bestGain;
  }

  private void searchTwoClasses(CountedNode node, int firstHigh, int secondHigh, double[] nLogN) {
    int[] cells = table;
    int firstLow = 0;
    int secondLow = 0;
    int previous = RandomNode.NO_CODE;
    for (int word = 0; word < words; word++) {
      for (long bits = seen[word]; bits != 0; bits &= bits - 1) {
        int code = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        double terms = nLogN[firstLow] + nLogN[secondLow] - nLogN[firstLow + secondLow];
        terms = terms + nLogN[firstHigh] + nLogN[secondHigh] - nLogN[firstHigh + secondHigh];
        if (terms > bestTerms) {
          consider(node, terms, previous, code);
        }
        firstLow += cells[2 * code];
        firstHigh -= cells[2 * code];
        secondLow += cells[2 * code + 1];
        secondHigh -= cells[2 * code + 1];
        cells[2 * code] = 0;
        cells[2 * code + 1] = 0;
        previous = code;
      }
      seen[word] = 0;
    }
  }

  private void searchAnyClasses(CountedNode node, int[] counts, int total, double[] nLogN) {
    int[] cells = table;
    int[] lows = low;
    int below = 0;
    double terms = 0;
    int previous = RandomNode.NO_CODE;
    for (int word = 0; word < words; word++) {
      for (long bits = seen[word]; bits != 0; bits &= bits - 1) {
        int code = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        terms -= nLogN[total - below];
        if (terms > bestTerms) {
          consider(node, terms, previous, code);
        }
        terms = 0;
        for (int place = 0, cell = code * classes; place < classes; place++, cell++) {
          below += cells[cell];
          lows[place] += cells[cell];
          cells[cell] = 0;
          terms += nLogN[lows[place]];
        }
        terms -= nLogN[below];
        for (int place = 0; place < classes; place++) {
          terms += nLogN[counts[place] - lows[place]];
        }
        previous = code;
      }
      seen[word] = 0;
    }
    for (int place = 0; place < classes; place++) {
      lows[place] = 0;
    }
  }

  /** Higher terms can round to the same gain, and then Weka keeps the earlier threshold. */
  private void consider(CountedNode node, double terms, int lowCode, int highCode) {
    if (lowCode == RandomNode.NO_CODE) {
      return;
    }
    bestTerms = terms;
    double gain = node.gainOf(terms);
    if (gain > bestGain) {
      bestGain = gain;
      bestLow = lowCode;
      bestHigh = highCode;
    }
  }
}
