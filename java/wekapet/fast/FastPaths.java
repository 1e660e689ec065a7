package wekapet.fast;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.BayesNet;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.MultilayerPerceptron;
import weka.classifiers.functions.SMO;
import weka.classifiers.lazy.IBk;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.NBTree;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import weka.core.Version;
import wekapet.LaplaceIBk;
import wekapet.fast.bayes.CountingTAN;
import wekapet.fast.bayes.FastNBTree;
import wekapet.fast.bayes.FastNaiveBayes;
import wekapet.fast.ensembles.FastBagging;
import wekapet.fast.ensembles.FastRandomTree;
import wekapet.fast.ensembles.FlatForest;
import wekapet.fast.functions.FastLogistic;
import wekapet.fast.functions.FastPerceptron;
import wekapet.fast.j48.FastJ48;
import wekapet.fast.neighbours.PackedSearch;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;
import wekapet.fast.smo.FastSMO;

/** Fits a classifier by a faster route that gives the same bits, where there is one. */
public final class FastPaths {
  // The fast paths repeat Weka's arithmetic step for step, so they hold for these releases only.
  private static final List<String> CHECKED_VERSIONS = Arrays.asList("3.9.6", "3.9.7");

  /** What a fast path returns, from the most like stock Weka to the least. */
  enum Result {
    /** The stock classifier itself, as Weka would have left it. */
    STOCK_OBJECT,
    /** Another object, which prints and saves as the stock classifier would. */
    SAVES_AS_STOCK,
    /** An object that can only predict. */
    NEVER_SAVED
  }

  private static final List<Path> PATHS =
      Arrays.asList(
          new Path("J48", J48.class, FastJ48::fit, Result.STOCK_OBJECT),
          new Path("Bagging", Bagging.class, FastBagging::fit, Result.STOCK_OBJECT),
          new Path("RandomTree", RandomTree.class, FastRandomTree::fit, Result.STOCK_OBJECT),
          new Path("RandomForest", RandomForest.class, FlatForest::fit, Result.NEVER_SAVED),
          new Path("RandomForest", RandomForest.class, FastBagging::fit, Result.STOCK_OBJECT),
          new Path("NaiveBayes", NaiveBayes.class, FastNaiveBayes::fit, Result.SAVES_AS_STOCK),
          new Path("NBTree", NBTree.class, FastNBTree::fit, Result.SAVES_AS_STOCK),
          new Path("TAN", BayesNet.class, CountingTAN::fit, Result.STOCK_OBJECT),
          new Path("IBk", IBk.class, PackedSearch::fit, Result.SAVES_AS_STOCK),
          new Path("IBk", LaplaceIBk.class, PackedSearch::fit, Result.SAVES_AS_STOCK),
          new Path("SMO", SMO.class, FastSMO::fit, Result.NEVER_SAVED),
          new Path("Logistic", Logistic.class, FastLogistic::fit, Result.STOCK_OBJECT),
          new Path(
              "MultilayerPerceptron",
              MultilayerPerceptron.class,
              FastPerceptron::fit,
              Result.STOCK_OBJECT));

  private interface Learner {
    /** The fitted classifier, or null if this path is not for those options or those rows. */
    Classifier fit(Classifier stock, TrainingRows train) throws Exception;
  }

  private static final class Path {
    final String name;
    /** A subclass might learn otherwise, so a path is for this class alone. */
    final Class<? extends Classifier> type;

    final Learner learner;
    final Result result;

    Path(String name, Class<? extends Classifier> type, Learner learner, Result result) {
      this.name = name;
      this.type = type;
      this.learner = learner;
      this.result = result;
    }
  }

  /** A fitted classifier, and the names of the fast paths that made it: empty for stock Weka. */
  public static final class Outcome {
    public final Classifier classifier;
    public final String path;
    /** False if it surely holds no distance function, which would change as it predicts. */
    public final boolean mayMeasureDistances;

    private Outcome(Classifier classifier, String path, boolean mayMeasureDistances) {
      this.classifier = classifier;
      this.path = path;
      this.mayMeasureDistances = mayMeasureDistances;
    }
  }

  private FastPaths() {}

  /**
   * Fits on some rows of a table, which must not change afterwards: what is learnt about its
   * columns is kept for the next fit.
   *
   * @param speed "stock", "portable" (only paths whose models save as stock Weka) or "fastest"
   */
  public static Outcome fit(Classifier stock, Instances table, int[] rows, String speed)
      throws Exception {
    TrainingRows train = new TrainingRows(table, rows);
    if (speed.equals("stock") || !suitThisWeka()) {
      stock.buildClassifier(train.instances());
      return new Outcome(stock, "", true);
    }
    boolean fastest = speed.equals("fastest");
    return fit(stock, train, fastest ? Result.NEVER_SAVED : Result.SAVES_AS_STOCK, fastest);
  }

  /**
   * Fits a wrapper's member. A wrapper prints its members' class names, and one that is itself a
   * member may be fitted again from its options. In both cases they must stay stock objects.
   */
  static Outcome fitMember(Classifier stock, Instances data, boolean mayBeReplaced)
      throws Exception {
    Result allowed = mayBeReplaced ? Result.NEVER_SAVED : Result.STOCK_OBJECT;
    return fit(stock, TrainingRows.forOneFit(data), allowed, false);
  }

  static boolean hasPathFor(Classifier stock) {
    return PATHS.stream().anyMatch(path -> path.type == stock.getClass());
  }

  private static Outcome fit(
      Classifier stock, TrainingRows train, Result allowed, boolean mayReplaceMembers)
      throws Exception {
    for (Path path : PATHS) {
      if (path.type == stock.getClass() && path.result.compareTo(allowed) <= 0 && train.isPlain()) {
        try {
          Classifier fitted = path.learner.fit(stock, train);
          if (fitted != null) {
            return new Outcome(fitted, path.name, fitted instanceof IBk);
          }
        } catch (Unsuitable fallBack) {
          // A fast path leaves the table and the stock classifier's options as it found them.
        }
      }
    }
    if (Members.isWrapper(stock)) {
      return new Outcome(stock, Members.fit(stock, train.instances(), mayReplaceMembers), true);
    }
    stock.buildClassifier(train.instances());
    return new Outcome(stock, "", true);
  }

  /** Whether the Weka on the class path is one that the fast paths were checked against. */
  public static boolean suitThisWeka() {
    return CHECKED_VERSIONS.contains(Version.VERSION.trim());
  }
}
