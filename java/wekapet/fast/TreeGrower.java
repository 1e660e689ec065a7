package wekapet.fast;

import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Utils;

/** Grows the tree of ClassifierTree.buildTree, with the choices of C45ModelSelection. */
final class TreeGrower {
  private static final int UNSORTED = SortedColumns.UNSORTED;

  private final TrainingRows train;
  private final Columns columns;
  private final SplitRules rules;
  private final boolean keepRows;
  private final boolean atTrainingValues;
  /** Weka leaves a column with very many values out of the average gain, unless all are so. */
  private final boolean[] inAverage;
  /** For each numeric column that has been split on, the codes that the training rows have. */
  private final boolean[][] inTraining;

  private final ColumnSplit[] splits;
  private final NominalCounts counts;
  private final SortedColumns sorted;

  TreeGrower(J48 settings, SplitRules rules, TrainingRows train) {
    this.train = train;
    this.rules = rules;
    columns = train.columns();
    keepRows = !settings.getUnpruned() && settings.getSubtreeRaising();
    atTrainingValues = !settings.getDoNotMakeSplitPointActualValue();
    inAverage = new boolean[columns.width];
    boolean any = false;
    for (int column = 0; column < columns.width; column++) {
      inAverage[column] =
          columns.isNumeric(column) || Utils.sm(columns.sizes[column], 0.3 * train.rows.length);
      any |= inAverage[column];
    }
    if (!any) {
      Arrays.fill(inAverage, true);
    }
    inTraining = new boolean[columns.width][];
    splits = new ColumnSplit[columns.width];
    counts = columns.nominal.length == 0 ? null : new NominalCounts(columns);
    sorted = columns.numeric.length == 0 ? null : new SortedColumns(columns);
  }

  GrownNode grow(RowSet rows) {
    return grow(rows, UNSORTED, UNSORTED);
  }

  /** {@code from} and {@code to} are the rows' range in the sorted columns, if they are there. */
  private GrownNode grow(RowSet rows, int from, int to) {
    GrownNode node = new GrownNode();
    Tally classes = rows.classes();
    node.tally = classes;
    node.errors = classes.incorrect();
    node.isEmpty = Utils.eq(classes.total, 0);
    if (Utils.sm(classes.total, 2 * rules.minRows) || Utils.eq(classes.total, classes.correct())) {
      return node;
    }
    FastPaths.stopIfAbandoned();
    boolean whole = from != UNSORTED || rows.hasWholeWeights();
    if (from == UNSORTED && sorted != null && whole && !rows.hasMissingValues()) {
      to = sorted.load(rows);
      from = to == UNSORTED ? UNSORTED : 0;
    }
    if (whole && counts != null) {
      counts.search(rows, classes, rules.minRows, splits);
    }
    if (from != UNSORTED) {
      sorted.search(from, to, rows.size, classes, rules, splits);
    } else if (sorted != null || !whole) {
      searchInWekasOrder(rows, classes.total, whole);
    }
    ColumnSplit split = choose();
    if (split == null) {
      return node;
    }
    if (atTrainingValues && columns.isNumeric(split.column)) {
      lowerToTrainingValue(split);
    }
    int[] branchOf = rows.branches(split);
    if (split.tally == null) {
      node.tally = rows.tally(branchOf, split.branches);
    } else {
      node.tally = split.tally;
      rows.shareOutUnknown(node.tally, branchOf);
    }
    node.split = split;
    node.rows = keepRows ? rows : null;
    int[] starts = from == UNSORTED ? null : sorted.divide(from, to, rows, branchOf, split.branches);
    RowSet[] parts = rows.divide(branchOf, split.branches, node.tally);
    node.children = new GrownNode[parts.length];
    node.errors = 0;
    for (int i = 0; i < parts.length; i++) {
      node.children[i] =
          starts == null ? grow(take(parts, i)) : grow(take(parts, i), starts[i], starts[i + 1]);
      node.errors += node.children[i].errors;
    }
    return node;
  }

  /** A deep tree would otherwise hold its rows once for every level. */
  private static RowSet take(RowSet[] parts, int at) {
    RowSet part = parts[at];
    parts[at] = null;
    return part;
  }

  /** Each numeric column's sort starts from the order that the one before it left. */
  private void searchInWekasOrder(RowSet rows, double nodeWeight, boolean nominalAreDone) {
    for (int column = 0; column < columns.width; column++) {
      if (columns.isNumeric(column)) {
        splits[column] = rules.numeric(rows, column, nodeWeight);
      } else if (!nominalAreDone) {
        splits[column] = rules.nominal(rows, column, nodeWeight);
      }
    }
  }

  /** The best gain ratio among the columns with about the average gain or more. */
  private ColumnSplit choose() {
    double sum = 0;
    int counted = 0;
    for (ColumnSplit split : splits) {
      if (split != null && inAverage[split.column]) {
        sum += split.gain;
        counted++;
      }
    }
    if (counted == 0) {
      return null;
    }
    double leastGain = sum / counted - 1e-3;
    ColumnSplit best = null;
    for (ColumnSplit split : splits) {
      if (split != null
          && split.gain >= leastGain
          && Utils.gr(split.ratio, best == null ? 0 : best.ratio)) {
        best = split;
      }
    }
    return best;
  }

  /** As C45Split.setSplitPoint, which also looks at the rows that have no class. */
  private void lowerToTrainingValue(ColumnSplit split) {
    int[] codes = columns.codes[split.column];
    if (inTraining[split.column] == null) {
      inTraining[split.column] = new boolean[columns.sizes[split.column] + 1];
      for (int row : train.rows) {
        inTraining[split.column][codes[row]] = true;
      }
    }
    while (!inTraining[split.column][split.lastLowCode]) {
      split.lastLowCode--;
    }
    split.threshold = columns.values[split.column][split.lastLowCode];
    if (split.threshold == 0) {
      // Zero and minus zero share a code, and Weka keeps whichever comes first.
      int first = 0;
      while (codes[train.rows[first]] != split.lastLowCode) {
        first++;
      }
      split.threshold =
          train.table.instance(train.rows[first]).value(columns.attribute(split.column));
    }
  }
}
