package wekapet.fast.bayes;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.trees.NBTree;
import weka.classifiers.trees.j48.NBTreeClassifierTree;
import weka.classifiers.trees.j48.NBTreeModelSelection;
import weka.core.Instance;
import weka.core.Instances;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;

/**
 * Repeats NBTreeClassifierTree on count tables. Weka's own nodes, which cost more to make than a
 * small tree does to grow, are built only to print or save it.
 */
public final class FastNBTree extends NBTree {
  private static final long serialVersionUID = 1;
  /** Beyond this, subtracting a fold could eat into Laplace's counts. */
  private static final double LARGEST_TOTAL_WEIGHT = 1e9;

  private final transient BayesNode root;
  private final transient Instances header;

  private FastNBTree(BayesNode root, Instances header) {
    this.root = root;
    this.header = header;
  }

  public static Classifier fit(Classifier stock, TrainingRows train) {
    Columns columns = train.columns();
    RowSet rows = RowSet.labelled(columns, train.rows, null);
    if (rows.classes().total > LARGEST_TOTAL_WEIGHT
        || Arrays.stream(columns.nominal).anyMatch(column -> columns.sizes[column] == 0)) {
      return null;
    }
    BayesNode root = new BayesTreeGrower(columns, rows.size, MIN_ROWS_TO_SPLIT).grow(rows);
    return new FastNBTree(root, new Instances(train.table, 0));
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return root.answer(row, 1);
  }

  @Override
  protected int countNodes(boolean onlyLeaves) {
    return root.count(onlyLeaves);
  }

  @Override
  public String toString() {
    return writeReplace().toString();
  }

  private Object writeReplace() {
    try {
      NBTreeModelSelection selection = new NBTreeModelSelection(MIN_ROWS_TO_SPLIT, header);
      NBTreeClassifierTree tree = root.toWeka(header, selection, MIN_ROWS_TO_SPLIT);
      tree.cleanup(header);
      tree.assignIDs(-1);
      return new NBTree(tree);
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }
}
