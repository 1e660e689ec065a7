import java.io.*;
import java.nio.file.*;
import java.util.*;
import weka.classifiers.Classifier;
import weka.core.*;

/**
 * What one Weka gives with nothing else on its class path. It compiles against any since 3.4.
 *
 * <p>Each line of the file of jobs has, between tabs: a verb, a name for the results, a data file,
 * its class's index, and a command line. Weights are in a file beside the data, since old ARFF has
 * none.
 */
public class OwnProcess {
  private static final int MOST_MILLIS = 30_000;

  @SuppressWarnings("deprecation")
  public static void main(String[] arguments) throws Exception {
    try {
      // Weka's command line starts so, and only then can LinearRegression find its matrices.
      Class.forName("weka.core.WekaPackageManager")
          .getMethod("loadPackages", boolean.class)
          .invoke(null, false);
    } catch (ClassNotFoundException beforePackages) {
      // Weka 3.6 needs no such start.
    }
    for (String line : Files.readAllLines(Paths.get(arguments[0]))) {
      Thread job = new Thread(() -> attempt(line.split("\t")));
      job.setDaemon(true);
      job.start();
      job.join(MOST_MILLIS);
      if (job.isAlive()) {
        job.stop();
      }
    }
    System.exit(0);
  }

  private static void attempt(String[] job) {
    StringBuilder out = new StringBuilder();
    Utils.SMALL = 1e-6; // An old M5 lowers it, and each job should run as in a new process.
    try {
      if (job[0].equals("flags")) {
        listFlags(job[4], out);
      } else if (job[0].equals("folds")) {
        crossValidate(job[4], read(job[2], job[3]), out);
      } else {
        fitAndSave(job[4], read(job[2], job[3]), job[1] + ".model", out);
      }
      Files.write(Paths.get(job[1] + ".txt"), out.toString().getBytes());
    } catch (Throwable cannot) {
      // No file of results means that this Weka cannot do the job.
    }
  }

  /** The kind of scheme, and then each of its options that takes no value. */
  private static void listFlags(String className, StringBuilder out) throws Exception {
    Object scheme = Class.forName(className).getConstructor().newInstance();
    for (Class<?> type = scheme.getClass(); type != null; type = type.getSuperclass()) {
      out.append(type.getSimpleName()).append(' ');
    }
    out.append(scheme instanceof Classifier ? "Classifier\n" : "\n");
    if (scheme instanceof OptionHandler) {
      for (Enumeration<?> all = ((OptionHandler) scheme).listOptions(); all.hasMoreElements(); ) {
        Option option = (Option) all.nextElement();
        if (option.name().isEmpty()) {
          break; // The options of an inner scheme follow.
        }
        out.append(option.synopsis().trim().matches("-[\\w-]+") ? option.synopsis() + "\n" : "");
      }
    }
  }

  private static void crossValidate(String command, Instances rows, StringBuilder out)
      throws Exception {
    Random random = new Random(1);
    rows.randomize(random);
    if (rows.classAttribute().isNominal()) {
      rows.stratify(3);
    }
    for (int fold = 0; fold < 3; fold++) {
      predict(fit(command, rows.trainCV(3, fold, random)), rows.testCV(3, fold), out);
    }
  }

  /** It learns from the first two thirds. The saved model, read again, predicts every row. */
  private static void fitAndSave(String command, Instances rows, String file, StringBuilder out)
      throws Exception {
    Classifier fitted = fit(command, new Instances(rows, 0, rows.numInstances() * 2 / 3));
    try (ObjectOutputStream stream = new ObjectOutputStream(new FileOutputStream(file))) {
      stream.writeObject(fitted);
      stream.writeObject(new Instances(rows, 0));
    }
    try (ObjectInputStream stream = new ObjectInputStream(new FileInputStream(file))) {
      predict((Classifier) stream.readObject(), rows, out);
    }
  }

  private static Classifier fit(String command, Instances rows) throws Exception {
    String[] words = Utils.splitOptions(command);
    String[] options = Arrays.copyOfRange(words, 1, words.length);
    Classifier classifier = (Classifier) Utils.forName(Classifier.class, words[0], options);
    classifier.buildClassifier(rows);
    return classifier;
  }

  /** A line for each row: its class, its weight and its distribution. */
  private static void predict(Classifier classifier, Instances rows, StringBuilder out)
      throws Exception {
    for (int i = 0; i < rows.numInstances(); i++) {
      Instance row = (Instance) rows.instance(i).copy();
      out.append(row.classValue()).append(' ').append(row.weight());
      row.setClassMissing();
      for (double value : classifier.distributionForInstance(row)) {
        out.append(' ').append(value);
      }
      out.append('\n');
    }
  }

  private static Instances read(String file, String classIndex) throws Exception {
    Instances rows = new Instances(new BufferedReader(new FileReader(file)));
    rows.setClassIndex(Integer.parseInt(classIndex));
    List<String> weights = Files.readAllLines(Paths.get(file + ".weights"));
    for (int i = 0; i < rows.numInstances(); i++) {
      rows.instance(i).setWeight(Double.parseDouble(weights.get(i)));
    }
    return rows;
  }
}
