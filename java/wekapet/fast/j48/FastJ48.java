package wekapet.fast.j48;

import java.lang.reflect.Field;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Instances;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;
import wekapet.reflect.Reflection;

/**
 * Repeats J48.buildClassifier on row numbers and coded columns, then builds Weka's own nodes. The
 * result is a stock J48, which serialises to the bytes that Weka's own would.
 */
public final class FastJ48 {
  private static final Field MODEL = Reflection.field(ClassifierTree.class, "m_localModel");
  private static final Field CHILDREN = Reflection.field(ClassifierTree.class, "m_sons");
  private static final Field IS_LEAF = Reflection.field(ClassifierTree.class, "m_isLeaf");
  private static final Field IS_EMPTY = Reflection.field(ClassifierTree.class, "m_isEmpty");

  private static final J48 USUAL = new J48();

  private final J48 settings;
  private final Columns columns;
  private final SplitRules rules;
  private final C45ModelSelection selection;
  private final Distribution blank = new Distribution(1, 1);

  private FastJ48(J48 settings, Columns columns) {
    this.settings = settings;
    this.columns = columns;
    rules = new SplitRules(settings.getMinNumObj(), settings.getUseMDLcorrection());
    selection =
        new C45ModelSelection(
            rules.minRows, null, rules.correctForMdl, settings.getDoNotMakeSplitPointActualValue());
  }

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (!suits(stock)) {
      return null;
    }
    grow((J48) stock, train, null);
    return stock;
  }

  /** Options that conflict are left for Weka to refuse: a wrapper may set them as it searches. */
  public static boolean suits(Classifier stock) {
    if (stock.getClass() != J48.class) {
      return false;
    }
    J48 tree = (J48) stock;
    return !tree.getBinarySplits()
        && !tree.getReducedErrorPruning()
        && !tree.getSaveInstanceData()
        && tree.getMinNumObj() >= 1
        && tree.getNumFolds() == USUAL.getNumFolds()
        && tree.getSeed() == USUAL.getSeed()
        && (tree.getUnpruned()
            ? tree.getSubtreeRaising() && tree.getConfidenceFactor() == USUAL.getConfidenceFactor()
            : tree.getConfidenceFactor() > 0 && tree.getConfidenceFactor() < 1);
  }

  /** Null weights stand for the table's own. */
  public static void grow(J48 tree, TrainingRows train, double[] weights) throws Exception {
    FastJ48 builder = new FastJ48(tree, train.columns());
    GrownNode root =
        new TreeGrower(tree, builder.rules, train)
            .grow(RowSet.labelled(builder.columns, train.rows, weights));
    if (tree.getCollapseTree()) {
      TreePruner.collapse(root);
    }
    if (!tree.getUnpruned()) {
      new TreePruner(tree.getConfidenceFactor(), tree.getSubtreeRaising()).prune(root);
    }
    ClassifierTree built = builder.toWeka(root);
    built.cleanup(new Instances(train.table, 0));
    Reflection.set(tree, "m_root", built);
  }

  private ClassifierTree toWeka(GrownNode node) throws Exception {
    ClassifierTree tree =
        new C45PruneableClassifierTree(
            selection,
            !settings.getUnpruned(),
            settings.getConfidenceFactor(),
            settings.getSubtreeRaising(),
            true,
            settings.getCollapseTree());
    if (node.split == null) {
      makeLeaf(tree, node.tally.toLeaf(blank), node.isEmpty);
      return tree;
    }
    ClassifierTree[] children = new ClassifierTree[node.children.length];
    for (int i = 0; i < children.length; i++) {
      children[i] = toWeka(node.children[i]);
    }
    makeInner(tree, node.split.toWeka(columns, rules, node.tally), children);
    return tree;
  }

  public static void makeLeaf(ClassifierTree node, ClassifierSplitModel model, boolean isEmpty) {
    Reflection.set(node, MODEL, model);
    Reflection.set(node, IS_LEAF, true);
    Reflection.set(node, IS_EMPTY, isEmpty);
  }

  public static void makeInner(
      ClassifierTree node, ClassifierSplitModel test, ClassifierTree[] children) {
    Reflection.set(node, MODEL, test);
    Reflection.set(node, CHILDREN, children);
  }
}
