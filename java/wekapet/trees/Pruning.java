package wekapet.trees;

import java.util.IdentityHashMap;
import java.util.Map;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.core.Instances;
import wekapet.shapes.TreeReader;
import wekapet.tables.Tables;

/** Follows the nodes of default J48's tree through its pruning. */
public final class Pruning {
  private Pruning() {}

  /** For each node of the pruned tree, its number in the tree of J48 -U. */
  public static int[] origins(Instances table, int[] rows) throws Exception {
    Instances train = Tables.subset(table, rows);
    C45ModelSelection selection = new C45ModelSelection(2, train, true, false);
    C45PruneableClassifierTree tree =
        new C45PruneableClassifierTree(selection, false, 0.25f, true, false, true);
    tree.buildClassifier(train);
    Map<ClassifierTree, Integer> before = new IdentityHashMap<>();
    for (ClassifierTree node : TreeReader.breadthFirst(tree)) {
      before.put(node, before.size());
    }
    tree.prune();
    return TreeReader.breadthFirst(tree).stream().mapToInt(before::get).toArray();
  }
}
