package wekapet;

import java.util.Arrays;
import weka.classifiers.lazy.IBk;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Equation 7 of Liang, Zhang and Yan: IBk's neighbours, adding 1 per class where IBk adds 1/N. */
public class LaplaceIBk extends IBk {
  private static final long serialVersionUID = 1;

  @Override
  public void setOptions(String[] options) throws Exception {
    super.setOptions(options);
    if (m_DistanceWeighting != WEIGHT_NONE) {
      throw new IllegalArgumentException("LaplaceIBk does not weight by distance (-I, -F).");
    }
  }

  @Override
  protected double[] makeDistribution(Instances neighbours, double[] distances) {
    double[] votes = new double[m_NumClasses];
    Arrays.fill(votes, 1);
    for (Instance neighbour : neighbours) {
      votes[(int) neighbour.classValue()] += neighbour.weight();
    }
    Utils.normalize(votes);
    return votes;
  }
}
