package wekapet.fast;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Repeats Bagging.buildClassifier for J48 members, which share the table's coded columns. */
final class FastBagging {
  private static final Field MEMBERS =
      Fields.of(IteratedSingleClassifierEnhancer.class, "m_Classifiers");
  private static final Field HEADER = Fields.of(Bagging.class, "m_data");
  private static final Field RANDOM = Fields.of(Bagging.class, "m_random");

  private FastBagging() {}

  static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (stock.getClass() != Bagging.class) {
      return null;
    }
    Bagging bagging = (Bagging) stock;
    if (!FastJ48.suits(bagging.getClassifier())
        || bagging.getCalcOutOfBag()
        || bagging.getNumExecutionSlots() != 1
        || bagging.getNumIterations() < 1) {
      return null;
    }
    Classifier[] members =
        AbstractClassifier.makeCopies(bagging.getClassifier(), bagging.getNumIterations());
    Instances numbered = numbered(train);
    for (int member = 0; member < members.length; member++) {
      Instances bag =
          numbered.resampleWithWeights(
              new Shuffler(bagging.getSeed() + member),
              null,
              bagging.getRepresentCopiesUsingWeights(),
              bagging.getBagSizePercent());
      int[] rows = new int[bag.size()];
      double[] weights = new double[rows.length];
      for (int i = 0; i < rows.length; i++) {
        rows[i] = (int) bag.instance(i).value(0);
        weights[i] = bag.instance(i).weight();
      }
      FastJ48.grow((J48) members[member], new TrainingRows(train.table, rows), weights);
    }
    Fields.set(MEMBERS, bagging, members);
    Fields.set(HEADER, bagging, new Instances(train.table, 0));
    Fields.set(RANDOM, bagging, new Random(bagging.getSeed()));
    return bagging;
  }

  /** The row numbers with their weights, for Weka's own sampling. */
  private static Instances numbered(TrainingRows train) {
    ArrayList<Attribute> number = new ArrayList<>(Collections.singleton(new Attribute("row")));
    Instances numbered = new Instances("rows", number, train.rows.length);
    for (int row : train.rows) {
      numbered.add(new DenseInstance(train.table.instance(row).weight(), new double[] {row}));
    }
    return numbered;
  }
}
