package wekapet.fast;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Version;

/** Fits a classifier by a faster route that gives the same bits, where there is one. */
public final class FastPaths {
  // The fast paths repeat Weka's arithmetic step for step, so they hold for these releases only.
  private static final List<String> CHECKED_VERSIONS = Arrays.asList("3.9.6", "3.9.7");

  private enum Saves { AS_STOCK_WEKA, NEVER }

  private static final List<Path> PATHS =
      Arrays.asList(
          new Path("J48", FastJ48::fit, Saves.AS_STOCK_WEKA),
          new Path("Bagging", FastBagging::fit, Saves.AS_STOCK_WEKA),
          new Path("NaiveBayes", FastNaiveBayes::fit, Saves.AS_STOCK_WEKA),
          new Path("NBTree", FastNBTree::fit, Saves.AS_STOCK_WEKA),
          new Path("SMO", LinearSMO::fit, Saves.NEVER),
          new Path("TAN", CountingTAN::fit, Saves.AS_STOCK_WEKA),
          new Path("IBk", PackedSearch::fit, Saves.AS_STOCK_WEKA));

  private interface Learner {
    /** The fitted classifier, or null if this path is not for that classifier or those rows. */
    Classifier fit(Classifier stock, TrainingRows train) throws Exception;
  }

  private static final class Path {
    final String name;
    final Learner learner;
    final Saves saves;

    Path(String name, Learner learner, Saves saves) {
      this.name = name;
      this.learner = learner;
      this.saves = saves;
    }
  }

  /** A fitted classifier, and the name of the fast path that made it: empty for stock Weka. */
  public static final class Outcome {
    public final Classifier classifier;
    public final String path;

    private Outcome(Classifier classifier, String path) {
      this.classifier = classifier;
      this.path = path;
    }
  }

  /** Thrown by a fast path that finds, part way through, that its conditions do not hold. */
  static final class Unsuitable extends RuntimeException {
    private static final long serialVersionUID = 1;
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
    if (!speed.equals("stock") && suitThisWeka() && train.isPlain()) {
      for (Path path : PATHS) {
        if (path.saves == Saves.AS_STOCK_WEKA || speed.equals("fastest")) {
          try {
            Classifier fitted = path.learner.fit(stock, train);
            if (fitted != null) {
              return new Outcome(fitted, path.name);
            }
          } catch (Unsuitable fallBack) {
            // A fast path leaves the table and the stock classifier's options as it found them.
          }
        }
      }
    }
    stock.buildClassifier(train.instances());
    return new Outcome(stock, "");
  }

  /** Whether the Weka on the class path is one that the fast paths were checked against. */
  public static boolean suitThisWeka() {
    return CHECKED_VERSIONS.contains(Version.VERSION.trim());
  }

  public static void stopIfAbandoned() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
  }
}
