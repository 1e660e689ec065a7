package wekapet.fast.j48;

import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Utils;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Tally;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;

/** Grows the tree of ClassifierTree.buildTree, with the choices of C45ModelSelection. */
final class TreeGrower {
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
  private boolean weightsAreCopies;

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
    RowSet merged = rows.hasMissingValues() ? null : rows.withCopiesAsWeights();
    weightsAreCopies = merged != null && merged.hasWholeWeights();
    return grow(new Branch(weightsAreCopies ? merged : rows, null));
  }

  /** The rows of a node that is yet to be grown, and what its parent already knows of them. */
  private static final class Branch {
    RowSet rows;
    /** Known only where the weights are whole. */
    Tally classes;
    /** The rows' ranges in the sorted columns, if they are there. */
    int[] ranges;

    boolean isCounted;

    Branch(RowSet rows, int[] ranges) {
      this.rows = rows;
      this.ranges = ranges;
    }
  }

  private GrownNode grow(Branch branch) {
    GrownNode node = new GrownNode();
    node.tally = branch.classes == null ? branch.rows.classes() : branch.classes;
    node.errors = node.tally.incorrect();
    node.isEmpty = Utils.eq(node.tally.total, 0);
    Branch[] parts = mustBeLeaf(node.tally) ? null : split(node, branch);
    // A deep tree would otherwise hold its rows once for every level.
    branch.rows = null;
    branch.ranges = null;
    if (parts == null) {
      return node;
    }
    node.children = new GrownNode[parts.length];
    for (int i = 0; i < parts.length; i++) {
      if (parts[i].isCounted) {
        node.children[i] = grow(parts[i]);
      }
    }
    node.errors = 0;
    for (int i = 0; i < parts.length; i++) {
      node.children[i] = parts[i].isCounted ? node.children[i] : grow(parts[i]);
      node.errors += node.children[i].errors;
    }
    return node;
  }

  private boolean mustBeLeaf(Tally classes) {
    return Utils.sm(classes.total, 2 * rules.minRows) || Utils.eq(classes.total, classes.correct());
  }

  /** Gives the node its split and returns the branches; or null if no split is good enough. */
  private Branch[] split(GrownNode node, Branch branch) {
    Gateway.stopIfAbandoned();
    RowSet rows = branch.rows;
    boolean whole = branch.classes != null || rows.hasWholeWeights();
    search(branch, node.tally, whole);
    ColumnSplit split = choose();
    if (split == null) {
      return null;
    }
    boolean isNumeric = columns.isNumeric(split.column);
    if (atTrainingValues && isNumeric) {
      lowerToTrainingValue(split);
    }
    int[] branchOf = split.branchesOf(rows);
    if (split.tally == null && isNumeric) {
      node.tally = rows.tally(branchOf, split.branches);
    } else {
      node.tally = split.tally == null ? counts.tally(split.column) : split.tally;
      rows.shareOutUnknown(node.tally, branchOf);
    }
    node.split = split;
    node.rows = keepRows ? rows : null;
    RowSet[] parts = rows.divide(branchOf, split.branches, node.tally);
    int[][] ranges =
        branch.ranges == null ? null : sorted.divide(branch.ranges, rows, branchOf, split.branches);
    Branch[] branches = new Branch[parts.length];
    Arrays.setAll(branches, i -> new Branch(parts[i], ranges == null ? null : ranges[i]));
    if (whole && !RowSet.hasUnknown(branchOf, split.branches)) {
      handDownCounts(node.tally, branches, rows.size);
    }
    return branches;
  }

  /** A branch with most of the rows is counted by taking the others away, and is grown first. */
  private void handDownCounts(Tally tally, Branch[] branches, int size) {
    for (int i = 0; i < branches.length; i++) {
      Branch branch = branches[i];
      branch.classes = Tally.oneBranch(tally.table[i], tally.perBranch[i]);
      boolean hasMost = branch.rows.size > size - branch.rows.size;
      branch.isCounted = counts != null && hasMost && !mustBeLeaf(branch.classes);
      for (int other = 0; branch.isCounted && other < branches.length; other++) {
        if (other != i) {
          counts.remove(branches[other].rows);
        }
      }
    }
  }

  private void search(Branch branch, Tally classes, boolean whole) {
    RowSet rows = branch.rows;
    if (branch.ranges == null && sorted != null && whole && !rows.hasMissingValues()) {
      branch.ranges = sorted.load(rows, (int) classes.total);
      if (branch.ranges == null && weightsAreCopies) {
        throw new Unsuitable();
      }
    }
    if (whole && counts != null) {
      if (!branch.isCounted) {
        counts.count(rows, classes.presentClasses());
      }
      counts.search(classes, rules.minRows, splits);
    }
    if (branch.ranges != null) {
      int rowCount = weightsAreCopies ? (int) classes.total : rows.size;
      sorted.search(branch.ranges, rowCount, classes, rules, splits);
    } else if (sorted != null || !whole) {
      searchInWekasOrder(rows, classes.total, whole);
    }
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
    double bestRatio = 0;
    for (ColumnSplit split : splits) {
      double ratio = split != null && split.gain >= leastGain ? split.ratio() : 0;
      if (Utils.gr(ratio, bestRatio)) {
        best = split;
        bestRatio = ratio;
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
