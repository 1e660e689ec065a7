package wekapet.fast.ensembles;

import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import wekapet.fast.j48.FastJ48;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;
import wekapet.reflect.Reflection;

/**
 * Repeats Bagging.buildClassifier for members that are J48 or RandomTree, and so for RandomForest.
 * The members share the table's coded columns.
 */
public final class FastBagging {
  private FastBagging() {}

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    Bagging bagging = (Bagging) stock;
    Classifier template = bagging.getClassifier();
    if (!suits(bagging)) {
      return null;
    }
    Bags bags = new Bags(train, bagging);
    Random seeds = new Random(bagging.getSeed());
    FastRandomTree grower = template instanceof RandomTree ? new FastRandomTree(train) : null;
    Classifier[] members = new Classifier[bagging.getNumIterations()];
    for (int at = 0; at < members.length; at++) {
      RowSet bag = bags.draw(at);
      if (grower == null) {
        members[at] = copyOf(J48.class, (J48) template, new J48());
        FastJ48.grow((J48) members[at], train.others(bag.rows), bag.weights);
      } else {
        RandomTree tree = copyOf(RandomTree.class, (RandomTree) template, new RandomTree());
        tree.setSeed(seeds.nextInt());
        grower.grow(tree, bag.labelled());
        members[at] = tree;
      }
    }
    Reflection.set(bagging, "m_Classifiers", members);
    Reflection.set(bagging, "m_data", new Instances(train.table, 0));
    Reflection.set(bagging, "m_random", seeds);
    return bagging;
  }

  static boolean suits(Bagging bagging) {
    return (FastJ48.suits(bagging.getClassifier()) || FastRandomTree.suits(bagging.getClassifier()))
        && !bagging.getCalcOutOfBag()
        && bagging.getNumExecutionSlots() == 1
        && bagging.getNumIterations() >= 1
        && bagging.getBagSizePercent() >= 0
        && bagging.getBagSizePercent() <= 100;
  }

  /** Weka copies by serialising, which takes longer than a small tree does to grow. */
  private static <T extends AbstractClassifier> T copyOf(Class<T> type, T template, T blank) {
    // A shared string would be saved once, and the file would differ from Weka's.
    Reflection.copy(type, template, blank).setBatchSize(new String(template.getBatchSize()));
    return blank;
  }
}
