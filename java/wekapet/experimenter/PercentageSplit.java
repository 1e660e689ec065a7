package wekapet.experimenter;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import weka.core.Utils;

/** The rows of the Experimenter's RandomSplitResultProducer, which has no method that gives them. */
public final class PercentageSplit {
  private PercentageSplit() {}

  /** [training rows, test rows]. A label equal to {@code classes} is a missing class. */
  public static Object[] shuffled(int[] labels, int classes, double[] percent, int seed) {
    Random random = new Random(seed);
    List<Integer> rows = new ArrayList<>();
    for (int row = 0; row < labels.length; row++) {
      rows.add(row);
    }
    // The same draws as Instances.randomize.
    Collections.shuffle(rows, random);
    List<List<Integer>> byClass = new ArrayList<>();
    for (int label = 0; label <= classes; label++) {
      byClass.add(new ArrayList<>());
    }
    for (int row : rows) {
      byClass.get(labels[row]).add(row);
    }
    List<Integer> train = new ArrayList<>();
    List<Integer> test = new ArrayList<>();
    // A class without rows takes a draw too.
    for (List<Integer> own : byClass) {
      int size = Utils.probRound(own.size() * percent[0] / 100, random);
      train.addAll(own.subList(0, size));
      test.addAll(own.subList(size, own.size()));
    }
    if (classes > 0) {
      Collections.shuffle(train, random);
      Collections.shuffle(test, random);
    }
    return new Object[] {array(train), array(test)};
  }

  private static int[] array(List<Integer> rows) {
    return rows.stream().mapToInt(Integer::intValue).toArray();
  }
}
