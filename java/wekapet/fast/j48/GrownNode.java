package wekapet.fast.j48;

import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Tally;

/** A node of a J48 tree while it is grown and pruned. */
final class GrownNode {
  Tally tally;
  /** Null at a leaf, as are the children. */
  ColumnSplit split;

  GrownNode[] children;
  boolean isEmpty;
  /** Kept only for a pruning that raises subtrees. */
  RowSet rows;
  /** The errors of the leaves below: on the training rows, and later as pruning estimates them. */
  double errors;

  void makeLeaf() {
    split = null;
    children = null;
    tally = Tally.oneBranch(tally.perClass, tally.total);
  }
}
