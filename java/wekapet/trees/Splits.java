package wekapet.trees;

import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45Split;
import weka.core.Instances;
import wekapet.schemes.Schemes;
import wekapet.tables.Tables;

/** What J48 makes of each column at one node. */
public final class Splits {
  private Splits() {}

  /** Per column: 1 if it may be split on, its gain, its gain ratio and its threshold. */
  public static double[] scores(String command, Instances table, int[] rows, double[] weights)
      throws Exception {
    J48 settings = (J48) Schemes.make(command);
    Instances node = Tables.subset(table, rows);
    for (int row = 0; row < rows.length; row++) {
      node.instance(row).setWeight(weights[row]);
    }
    double[] scores = new double[4 * (table.numAttributes() - 1)];
    int filled = 0;
    int minRows = settings.getMinNumObj();
    double weight = node.sumOfWeights();
    for (int attribute = 0; attribute < node.numAttributes(); attribute++) {
      if (attribute != node.classIndex()) {
        C45Split split = new C45Split(attribute, minRows, weight, settings.getUseMDLcorrection());
        split.buildClassifier(node);
        scores[filled++] = split.checkModel() ? 1 : 0;
        scores[filled++] = split.infoGain();
        scores[filled++] = split.gainRatio();
        scores[filled++] = split.splitPoint();
      }
    }
    return scores;
  }
}
