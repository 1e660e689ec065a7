package wekapet.fast.bayes;

import weka.core.Utils;
import wekapet.bridge.Gateway;
import wekapet.fast.j48.ColumnSplit;
import wekapet.fast.j48.SplitRules;
import wekapet.fast.preparing.MdlCuts;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Shuffler;
import wekapet.fast.rows.Tally;

/** Grows NBTree with the choices of NBTreeModelSelection and NBTreeSplit. */
final class BayesTreeGrower {
  static final SplitRules RULES = new SplitRules(2, true);

  private static final double LEAST_ERROR_REDUCTION = 0.05;

  private final Columns columns;
  private final int minRows;
  private final MdlCuts cuts;
  private final boolean cutsMayFail;

  BayesTreeGrower(Columns columns, int mostRows, int minRows) {
    this.columns = columns;
    this.minRows = minRows;
    cuts = new MdlCuts(columns, mostRows, false);
    cutsMayFail = cuts.mayBeTooClose();
  }

  BayesNode grow(RowSet rows) {
    Tally classes = rows.classes();
    BayesErrors leaf = new BayesErrors(rows, new Bins(columns, cuts.of(rows, null), true), null);
    BayesNode node = new BayesNode(leaf.all, classes.total);
    if (rows.size < BayesErrors.FOLDS
        || Utils.sm(classes.total, minRows)
        || Utils.eq(classes.total, classes.correct())) {
      return node;
    }
    double leafErrors = leaf.crossValidate(0, Double.MAX_VALUE);
    ColumnSplit split = leafErrors == 0 ? null : choose(rows, classes.total, leafErrors);
    if (split != null) {
      node.divide(columns, split);
      RowSet[] parts = rows.divide(split.branchesOf(rows), split.branches, split.tally);
      for (int i = 0; i < parts.length; i++) {
        node.children[i] = grow(parts[i]);
      }
    }
    return node;
  }

  /** Leaves the rows in the order of Weka's last sort. */
  private ColumnSplit choose(RowSet rows, double weight, double leafErrors) {
    ColumnSplit[] splits = new ColumnSplit[columns.width];
    RowSet[] asOrdered = new RowSet[columns.width];
    int[][] orders = new int[columns.width][];
    for (int column = 0; column < columns.width; column++) {
      if (columns.isNumeric(column)) {
        // Weka sorts here and again inside the test. The order of ties decides the later shuffles.
        rows.sortBy(column);
        splits[column] = RULES.numeric(rows, column, weight);
      } else {
        splits[column] = RULES.nominal(rows, column, weight);
      }
      asOrdered[column] = new RowSet(columns, rows.rows, rows.weights);
      orders[column] = rows.rows;
    }
    // A split with more errors than this would be refused even if it were the best.
    double fewestErrors = leafErrors * (1 - 0.999 * LEAST_ERROR_REDUCTION);
    ColumnSplit best = null;
    for (ColumnSplit split : splits) {
      if (split != null) {
        Gateway.stopIfAbandoned();
        double errors = errors(split, asOrdered[split.column], orders, fewestErrors);
        if (errors < fewestErrors) {
          fewestErrors = errors;
          best = split;
        }
      }
    }
    return (leafErrors - fewestErrors) / leafErrors < LEAST_ERROR_REDUCTION ? null : best;
  }

  /** Cross-validated errors of naive Bayes in the branches; at least the bound if it cannot win. */
  private double errors(ColumnSplit split, RowSet rows, int[][] orders, double bound) {
    RowSet[] parts = rows.divideKeepingAll(split.branchesOf(rows), split.tally);
    // Weka asks for one row more under a numeric test than under a nominal one.
    int needed = BayesErrors.FOLDS + (columns.isNumeric(split.column) ? 1 : 0);
    int largeEnough = 0;
    for (RowSet part : parts) {
      largeEnough += part.size >= needed ? 1 : 0;
      if (cutsMayFail && part.size >= needed) {
        // Weka discretises even the branches of a split that cannot win, and can fail there.
        cuts.of(part, orders);
      }
    }
    if (largeEnough < 2) {
      return bound;
    }
    Shuffler shuffler = new Shuffler(1);
    double errors = 0;
    for (int branch = 0; branch < parts.length && errors < bound; branch++) {
      RowSet part = parts[branch];
      if (part.size >= needed) {
        Bins bins = new Bins(columns, cuts.of(part, orders), false);
        errors += new BayesErrors(part, bins, shuffler).crossValidate(errors, bound);
      } else {
        for (double weight : part.weights) {
          errors += weight;
        }
      }
    }
    return errors;
  }
}
