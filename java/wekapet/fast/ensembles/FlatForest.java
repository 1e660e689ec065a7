package wekapet.fast.ensembles;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;
import wekapet.reflect.Reflection;

/**
 * A RandomForest that only predicts, as Bagging.distributionForInstance does. Its trees stay as
 * arrays: making Weka's nodes and collecting them again would take a study much of its time.
 */
public final class FlatForest extends RandomForest {
  private static final long serialVersionUID = 1;
  private static final int CELLS_AT_ONCE = 1 << 16;

  private transient FlatTree[] trees;

  private FlatForest() {}

  public static Classifier fit(Classifier stock, TrainingRows train) {
    RandomForest settings = (RandomForest) stock;
    RandomTree template = (RandomTree) settings.getClassifier();
    if (!FastBagging.suits(settings) || template.getAllowUnclassifiedInstances()) {
      return null;
    }
    FlatForest forest = new FlatForest();
    Reflection.copy(RandomForest.class, settings, forest);
    RandomTree tree = Reflection.copy(RandomTree.class, template, new RandomTree());
    FastRandomTree grower = new FastRandomTree(train);
    Bags bags = new Bags(train, settings);
    Random seeds = new Random(settings.getSeed());
    forest.trees = new FlatTree[settings.getNumIterations()];
    for (int member = 0; member < forest.trees.length; member++) {
      RowSet bag = bags.draw(member);
      tree.setSeed(seeds.nextInt());
      forest.trees[member] = new FlatTree(grower.growFlat(tree, bag.labelled()));
    }
    return forest;
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return true;
  }

  @Override
  public double[] distributionForInstance(Instance row) {
    return distributions(Collections.singletonList(row))[0];
  }

  @Override
  public double[][] distributionsForInstances(Instances rows) {
    double[][] answers = new double[rows.size()][];
    int step = Math.max(1, CELLS_AT_ONCE / (rows.numAttributes() + rows.numClasses()));
    for (int first = 0; first < answers.length; first += step) {
      int end = Math.min(first + step, answers.length);
      System.arraycopy(distributions(rows.subList(first, end)), 0, answers, first, end - first);
    }
    return answers;
  }

  /** A tree meets all the rows in turn, so that it stays in the processor's cache. */
  private double[][] distributions(List<Instance> batch) {
    double[][] rows = batch.stream().map(Instance::toDoubleArray).toArray(double[][]::new);
    double[][] sums = new double[rows.length][batch.get(0).numClasses()];
    for (FlatTree tree : trees) {
      Gateway.stopIfAbandoned();
      for (int row = 0; row < rows.length; row++) {
        tree.addAnswer(rows[row], sums[row]);
      }
    }
    for (double[] sum : sums) {
      if (!Utils.eq(Utils.sum(sum), 0)) {
        Utils.normalize(sum);
      }
    }
    return sums;
  }
}
