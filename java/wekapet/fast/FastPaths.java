package wekapet.fast;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.BayesNet;
import weka.classifiers.functions.SMO;
import weka.classifiers.lazy.IBk;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.NBTree;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Version;

/** Fits a classifier by a faster route that gives the same bits, where there is one. */
public final class FastPaths {
  // The fast paths repeat Weka's arithmetic step for step, so they hold for these releases only.
  private static final List<String> CHECKED_VERSIONS = Arrays.asList("3.9.6", "3.9.7");
  private static final double LARGEST_VALUE = 1e100;

  /** Thrown by a fast path that finds, part way through, that its conditions do not hold. */
  static final class Unsuitable extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private FastPaths() {}

  public static Classifier fit(Classifier stock, Instances train, String speed) throws Exception {
    Classifier fast = speed.equals("stock") ? null : twin(stock, train, speed.equals("portable"));
    if (fast != null && CHECKED_VERSIONS.contains(Version.VERSION.trim()) && isPlain(train)) {
      try {
        fast.buildClassifier(train);
        return fast;
      } catch (Unsuitable fallBack) {
        // A fast path leaves the training rows and the stock classifier as it found them.
      }
    }
    stock.buildClassifier(train);
    return stock;
  }

  public static void stopIfAbandoned() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
  }

  private static Classifier twin(Classifier stock, Instances train, boolean portable)
      throws Exception {
    if (stock.getClass() == NBTree.class) {
      return new FastNBTree();
    }
    if (portable) {
      return null;
    }
    if (stock.getClass() == J48.class) {
      return CountingJ48.twinOf((J48) stock, train);
    }
    if (stock.getClass() == Bagging.class) {
      return CountingJ48.twinOf((Bagging) stock, train);
    }
    if (stock.getClass() == SMO.class) {
      return LinearSMO.twinOf((SMO) stock);
    }
    if (stock.getClass() == BayesNet.class) {
      return CountingTAN.twinOf((BayesNet) stock);
    }
    if (stock instanceof IBk) {
      return PackedSearch.twinOf((IBk) stock, train);
    }
    return null;
  }

  /** A nominal class on every row, unweighted columns, and no number near overflow. */
  private static boolean isPlain(Instances train) {
    if (!train.classAttribute().isNominal() || train.numAttributes() < 2 || train.isEmpty()) {
      return false;
    }
    for (int column = 0; column < train.numAttributes(); column++) {
      boolean known = train.attribute(column).isNominal() || train.attribute(column).isNumeric();
      if (!known || train.attribute(column).weight() != 1) {
        return false;
      }
    }
    for (Instance row : train) {
      if (row.classIsMissing() || !(row.weight() >= 0 && row.weight() < LARGEST_VALUE)) {
        return false;
      }
      for (int column = 0; column < row.numValues(); column++) {
        if (Math.abs(row.valueSparse(column)) > LARGEST_VALUE) {
          return false;
        }
      }
    }
    return train.classIndex() == train.numAttributes() - 1;
  }
}
