package wekapet.models;

import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.core.BatchPredictor;
import weka.core.Instance;
import weka.core.Instances;
import wekapet.bridge.Gateway;
import wekapet.fast.FastPaths;
import wekapet.reflect.Reflection;
import wekapet.schemes.Schemes;
import wekapet.serial.M5;
import wekapet.serial.Storage;
import wekapet.tables.Tables;
import wekapet.versions.OtherWeka;
import wekapet.versions.OtherWekaClassifier;

/** A fitted classifier and the header of its training data. */
public final class Model extends Fitted {
  public final Classifier classifier;
  String fastPath = "";
  private Memory memory;

  public Model(Classifier classifier, Instances header) {
    super(header);
    this.classifier = classifier;
  }

  @Override
  public Object scheme() {
    return schemeOf(classifier);
  }

  @Override
  public Object headerInItsWeka() throws Exception {
    boolean isOther = classifier instanceof OtherWekaClassifier;
    return isOther ? ((OtherWekaClassifier) classifier).weka.header(header) : header;
  }

  /** Speed is "stock", "portable" (serialises as stock classes) or "fastest". */
  public static Model fit(String command, Instances table, int[] rows, String speed)
      throws Exception {
    FastPaths.Outcome fitted;
    synchronized (lockFor(command)) {
      fitted = FastPaths.fit((Classifier) Schemes.make(command), table, rows, speed);
    }
    Model model = new Model(fitted.classifier, table.stringFreeStructure());
    model.fastPath = fitted.path;
    if (fitted.mayMeasureDistances) {
      M5.checkFit(fitted.classifier, table);
    } else {
      // The search for distance functions would serialise the whole model.
      model.memory = Memory.NONE;
    }
    return model;
  }

  /** All fits of LibSVM or LibLINEAR draw from one generator, so they must take turns. */
  private static Object lockFor(String command) {
    return command.contains("LibSVM") || command.contains("LibLINEAR") ? Model.class : new Object();
  }

  /** The model, and the name of the fast path that fitted it. */
  public static Object[] fitAndReport(String command, Instances table, int[] rows, String speed)
      throws Exception {
    Model model = fit(command, table, rows, speed);
    return new Object[] {model, model.fastPath};
  }

  public static Model fitInJar(OtherWeka weka, String command, Instances table, int[] rows)
      throws Exception {
    OtherWekaClassifier classifier = new OtherWekaClassifier(weka, weka.make(command));
    if (classifier.commandLine().contains(".M5")) {
      classifier = new OtherWekaClassifier(weka.forM5(), weka.forM5().make(command));
    }
    synchronized (lockFor(command)) {
      classifier.buildClassifier(Tables.subset(table, rows));
    }
    return new Model(classifier, table.stringFreeStructure());
  }

  /** The same J48 tree, with Laplace leaves switched on or off. */
  public static Model toggleLaplace(Model model) throws Exception {
    J48 other = Reflection.copy(J48.class, (J48) model.classifier, new J48());
    other.setUseLaplace(!other.getUseLaplace());
    return new Model(other, model.header);
  }

  /**
   * The distributions of the rows, end to end.
   *
   * <p>Weka's models keep scratch state as they predict, hence the lock. Some also have a {@link
   * Memory} of the rows, which they forget after each "row", after the "call", or "never".
   */
  public static double[] predict(Model model, Instances table, int[] rows, String forgetting)
      throws Exception {
    synchronized (model) {
      if (forgetting.equals("never")) {
        return model.distributions(table, rows, null);
      }
      if (model.memory == null) {
        model.memory = Memory.of(model.classifier);
      }
      try (AutoCloseable before = model.memory.snapshot()) {
        boolean eachAlone = forgetting.equals("row") && !model.memory.isEmpty();
        return model.distributions(table, rows, eachAlone ? before : null);
      }
    }
  }

  public static String text(Model model) {
    synchronized (model) {
      return model.classifier.toString();
    }
  }

  public static Model load(byte[] bytes, Object[] alsoAllowed) throws Exception {
    Object[] parts = Storage.read(bytes, 2, alsoAllowed);
    return new Model((Classifier) parts[0], (Instances) parts[1]);
  }

  private double[] distributions(Instances table, int[] rows, AutoCloseable afterEachRow)
      throws Exception {
    int width = header.numClasses();
    double[] flat = new double[Math.multiplyExact(rows.length, width)];
    Instances batch = new Instances(table, 0);
    boolean inOneBatch =
        afterEachRow == null
            && classifier instanceof BatchPredictor
            && ((BatchPredictor) classifier).implementsMoreEfficientBatchPrediction();
    for (int i = 0; i < rows.length; i++) {
      Gateway.stopIfAbandoned();
      Instance row = (Instance) table.instance(rows[i]).copy();
      if (!row.classIsMissing()) {
        row.setClassMissing();
      }
      if (inOneBatch) {
        batch.add(row);
      } else {
        System.arraycopy(classifier.distributionForInstance(row), 0, flat, i * width, width);
      }
      if (afterEachRow != null) {
        afterEachRow.close();
      }
    }
    if (inOneBatch) {
      double[][] answers = ((BatchPredictor) classifier).distributionsForInstances(batch);
      for (int i = 0; i < rows.length; i++) {
        System.arraycopy(answers[i], 0, flat, i * width, width);
      }
    }
    return flat;
  }
}
