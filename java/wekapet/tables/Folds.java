package wekapet.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Weka's own ways of drawing rows, run on a table of row numbers. */
public final class Folds {
  private Folds() {}

  /** One repeat of the Experimenter's cross-validation: [training rows, test rows] per fold. */
  public static Object[] crossValidation(int[] labels, int classes, int folds, int seed) {
    Instances rows = numbered(labels, classes);
    Random random = new Random(seed);
    rows.randomize(random);
    if (classes > 0) {
      rows.stratify(folds);
    }
    Object[] splits = new Object[folds];
    for (int fold = 0; fold < folds; fold++) {
      // trainCV draws from the repeat's generator, so a fold's order depends on the earlier folds.
      int[] train = numbers(rows.trainCV(folds, fold, random));
      splits[fold] = new Object[] {train, numbers(rows.testCV(folds, fold))};
    }
    return splits;
  }

  /** The rows that Bagging gives to one member. */
  public static int[] bag(double[] weights, int seed, int percent) {
    Instances rows = numbered(new int[weights.length], 0);
    return numbers(rows.resampleWithWeights(new Random(seed), weights, null, false, percent));
  }

  /** The first draws of java.util.Random. */
  public static double[] uniform(int seed, int count) {
    Random random = new Random(seed);
    double[] draws = new double[count];
    for (int i = 0; i < count; i++) {
      draws[i] = random.nextDouble();
    }
    return draws;
  }

  private static Instances numbered(int[] labels, int classes) {
    List<String> names = new ArrayList<>();
    for (int label = 0; label < Math.max(classes, 1); label++) {
      names.add(Integer.toString(label));
    }
    ArrayList<Attribute> attributes = new ArrayList<>();
    attributes.add(new Attribute("row"));
    attributes.add(new Attribute("class", names));
    Instances rows = new Instances("rows", attributes, labels.length);
    rows.setClassIndex(1);
    for (int row = 0; row < labels.length; row++) {
      rows.add(new DenseInstance(1, new double[] {row, labels[row]}));
    }
    return rows;
  }

  private static int[] numbers(Instances rows) {
    int[] numbers = new int[rows.numInstances()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = (int) rows.instance(i).value(0);
    }
    return numbers;
  }
}
